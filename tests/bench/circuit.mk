.PHONY: bench-circuit

bench-circuit: $(BUILD)/tests/bench/circuit/bench ## time a step on circuits of 2,000 and 200,000 faces
	$(Q)$<

$(BUILD)/tests/bench/circuit/bench: $(BUILD)/obj/tests/bench/circuit/main.o $(ARCHIVES)
	$(call show,LINK)mkdir -p $(@D) && $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)
