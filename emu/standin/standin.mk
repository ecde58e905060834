# The stand-in: standin.exe, standin.map and standin.ini. It takes none of the host's flags.
STANDIN_CC ?= clang
STANDIN_LINK ?= lld-link
STANDIN_DLLTOOL ?= llvm-dlltool
STANDIN_OPT ?= -O2
STANDIN_BASE ?= 0x400000
STANDIN_EXTRA ?=

# The C files that are compiled for Windows, and then every source in the order of linking.
STANDIN_FILES := $(sort $(wildcard $(addprefix emu/standin/,game/*.c physics/*.c system/*.c)))
STANDIN_ORDER ?= $(STANDIN_FILES) $(sort $(wildcard emu/standin/*/*.s))

STANDIN_TARGET := --target=i686-pc-windows-msvc
STANDIN_WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
STANDIN_CFLAGS = $(STANDIN_TARGET) -march=i586 -mgeneral-regs-only -std=c11 $(STANDIN_OPT) -fwrapv \
	-ffreestanding -fno-strict-aliasing -fno-stack-protector -mno-stack-arg-probe \
	-fno-optimize-sibling-calls -fno-unroll-loops -fwritable-strings $(STANDIN_WARNINGS) -I.
STANDIN_LDFLAGS = /nodefaultlib /subsystem:console /entry:program_entry /base:$(STANDIN_BASE) \
	/dynamicbase:no /safeseh:no /opt:noicf /merge:.switch=.text /Brepro

STANDIN_WORK := $(BUILD)/standin-objects
STANDIN_OBJECTS := $(STANDIN_EXTRA:%=$(STANDIN_WORK)/extra/%.obj) \
	$(patsubst emu/standin/%,$(STANDIN_WORK)/%.obj,$(STANDIN_ORDER))
STANDIN_IMPORTS := $(STANDIN_WORK)/kernel32.lib $(STANDIN_WORK)/winmm.lib
STANDIN_HEADERS := $(wildcard emu/standin/*/*.h)

$(eval $(call setting,standin,STANDIN_CC STANDIN_CFLAGS STANDIN_LDFLAGS STANDIN_ORDER \
	STANDIN_EXTRA STANDIN_LINK STANDIN_DLLTOOL))

$(STANDIN_WORK)/%.c.obj: emu/standin/%.c $(STANDIN_HEADERS) $(BUILD)/settings/standin
	$(call show,CC)$(STANDIN_CC) $(STANDIN_CFLAGS) -c -o $@ $<

$(STANDIN_WORK)/%.s.obj: emu/standin/%.s $(BUILD)/settings/standin
	$(call show,AS)$(STANDIN_CC) $(STANDIN_TARGET) -c -o $@ $<

$(STANDIN_WORK)/extra/%.s.obj: %.s $(BUILD)/settings/standin
	$(call show,AS)$(STANDIN_CC) $(STANDIN_TARGET) -c -o $@ $<

$(STANDIN_WORK)/%.lib: emu/standin/system/%.def $(BUILD)/settings/standin
	$(call show,LIB)$(STANDIN_DLLTOOL) -m i386 -k -d $< -l $@

$(STANDIN_WORK)/watcom_sections: emu/standin/tools/watcom_sections.c
	$(call show,CC)$(CC) -std=c11 -O2 $(STANDIN_WARNINGS) -o $@ $<

$(STANDIN_WORK)/standin.exe: $(STANDIN_OBJECTS) $(STANDIN_IMPORTS)
	$(call show,LINK)$(STANDIN_LINK) $(STANDIN_LDFLAGS) /map:$(@:.exe=.map) /out:$@ $^

$(BUILD)/standin.exe: $(STANDIN_WORK)/standin.exe $(STANDIN_WORK)/watcom_sections
	$(call show,GEN)$(STANDIN_WORK)/watcom_sections $< $@

$(BUILD)/standin.map: $(STANDIN_WORK)/standin.exe
	$(call show,GEN)cp $(<:.exe=.map) $@

$(BUILD)/standin.ini: emu/profiles/standin.ini $(BUILD)/standin.exe $(BUILD)/standin.map
	$(call show,GEN)sum=$$(sha256sum <$(BUILD)/standin.exe) && \
	    { cat $<; printf '\n[identity]\nsha256 = %s\n' "$${sum%% *}"; } >$@
