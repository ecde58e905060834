# podcheck scan looks for its clues beside itself.
all: $(BUILD)/clues.ini

$(BUILD)/clues.ini: emu/profiles/clues.ini
	$(call show,GEN)cp $< $@
