# How make itself behaves: jobs, output, and rebuilding when a setting changes.

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.PHONY: FORCE

ifeq ($(strip $(BUILD)),)
$(error BUILD must name a folder)
endif

JOBS ?= $(shell nproc)
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(JOBS)
endif

# These goals take turns. Those that build do so in a second make, which is parallel, and which
# sees the libraries that `deps` has just installed.
STAGED_GOALS := clean deps dist format help lint record-native test test-% uninstall verify
GOALS := $(or $(MAKECMDGOALS),all)
ifneq ($(filter $(STAGED_GOALS),$(GOALS)),)
.NOTPARALLEL:
endif

# $(call show,VERB) starts a command: it makes the target's folder and prints one line.
Q := $(if $(filter 1,$(V)),,@)
show = $(Q)mkdir -p $(@D) && $(if $(Q),printf '  %-5s %s\n' $(1) $(or $(2),$@) &&)

quote = '$(subst ','\'',$(1))'

# $(eval $(call setting,NAME,VARIABLES)) makes $(BUILD)/settings/NAME, a file that is written
# again only when one of the variables has changed.
define setting
$(1)_setting := $$(strip $$(foreach name,$(2),$$(name)=$$($$(name))))
ifneq ($$($(1)_setting),$$(strip $$(file <$(BUILD)/settings/$(1))))
$(BUILD)/settings/$(1): FORCE
endif
$(BUILD)/settings/$(1):
	@mkdir -p $$(@D) && printf '%s\n' $$(call quote,$$($(1)_setting)) >$$@
endef
