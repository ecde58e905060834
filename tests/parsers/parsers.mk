# Fuzzes the parsers with libFuzzer. notes/parser-fuzzing.md gives the settings.

SECONDS ?= 300
PARSERS ?= pe trace snapshot log minidump profile symbols race ghost vehicle circuit
FUZZ_BUILD := $(BUILD)/fuzz-parsers

.PHONY: fuzz-parsers

fuzz-parsers: standin ## fuzz every parser, with clang: SECONDS=300 PARSERS='pe trace'
	$(Q)$(MAKE) BUILD=$(FUZZ_BUILD) CC=clang CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' \
	    $(FUZZ_BUILD)/fuzzer
	$(Q)PODCHECK_BUILD=$(BUILD) tests/parsers/fuzz.sh $(FUZZ_BUILD) $(SECONDS) $(PARSERS)

$(BUILD)/fuzzer: $(BUILD)/obj/tests/parsers/main.o $(ARCHIVES) \
                 $(call objects,tests/parsers/targets/% tests/files/writer.c tests/support/testing.c \
                                tests/support/%_builder.c)
	$(call show,LINK)$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $(filter %.o,$^) \
	    $(filter %.a,$^) $(LIBRARIES) $(call package_flags,--libs cmocka)

# The encoder handles every word of every input, and is not under test.
ifneq ($(filter -fsanitize=fuzzer-no-link,$(CFLAGS)),)
$(BUILD)/obj/tests/files/writer.o: private override CFLAGS := -O2 -g
endif
