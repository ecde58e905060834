BUILD ?= build
CFLAGS ?= -O2 -g
PACKAGES := unicorn capstone zlib inih jansson libmd libdw
WARNINGS := -Wall -Wextra -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wshadow
ALL_CFLAGS = -std=c11 -ffp-contract=off -D_GNU_SOURCE $(WARNINGS) -I. -Iport/include -Icompare/include $(shell pkg-config --cflags $(PACKAGES)) $(CFLAGS)
LIBS = $(shell pkg-config --libs $(PACKAGES)) -lm -ldl
sources = $(shell find $(1) -name '*.c' -not -path 'emu/standin/*' -not -name main.c 2>/dev/null)
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources,$(1)))
ARCHIVES := $(BUILD)/libcompare.a $(BUILD)/libemu.a $(BUILD)/libpodphys.a

$(BUILD)/podcheck: $(BUILD)/obj/compare/cli/main.o $(ARCHIVES)
	$(CC) $(CFLAGS) -o $@ $^ $(LIBS)
$(BUILD)/libpodphys.a: $(call objects,port)
$(BUILD)/libemu.a: $(call objects,emu)
$(BUILD)/libcompare.a: $(call objects,compare)
$(BUILD)/%.a:
	@mkdir -p $(@D); rm -f $@; $(AR) rcs $@ $^
$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -c -o $@ $<
$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(call objects,tests/support) $(ARCHIVES)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -o $@ $^ $(LIBS) -lcmocka
.SECONDARY:
-include emu/standin/standin.mk
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
