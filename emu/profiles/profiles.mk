# The profiles of published builds, which podcheck looks for beside itself.
PUBLISHED_PROFILES := $(patsubst emu/%,$(BUILD)/%,$(filter emu/profiles/pod%.ini,$(FILES)))

$(BUILD)/podcheck: | $(PUBLISHED_PROFILES)

$(BUILD)/profiles/%.ini: emu/profiles/%.ini
	$(call show,GEN)cp $< $@
