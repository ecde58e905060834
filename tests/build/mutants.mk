# Plants faults in copies of the stand-in and the port, and scores bisect. See notes/mutants.md.

SEED ?= 1
COUNT ?= 100
VERBOSE ?= no

MUTANTS := $(BUILD)/tests/mutants

.PHONY: mutants-standin

mutants-standin: all $(MUTANTS)/standin-mutants
	$(Q)$(MUTANTS)/standin-mutants $(BUILD) $(SEED) $(COUNT) $(VERBOSE)

$(MUTANTS)/standin-mutants: $(call objects,tests/mutants/standin/%)
$(MUTANTS)/standin-mutants: $(MUTANTS)/%-mutants: $(BUILD)/obj/tests/mutants/%/main.o \
        $(BUILD)/obj/tests/mutants/launch.o $(ARCHIVES) $(BUILD)/settings/link
	$(call show,LINK)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(ARCHIVES) $(LIBRARIES)
