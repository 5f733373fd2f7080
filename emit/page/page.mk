# Puts the timeline page together for emit/timeline/html.c. PAGE=no leaves it out.
PAGE ?= yes
VIS_VERSION = 8.5.4
VIS_SHA512 = 5eded136b46f3a44224b293abc54d7491c13ba74f4cbd3330e01d8f0df07f673ee79b27a560faedf19efd12c1bc676bf3dad84dc78da05b94421088aef8134d5
VIS_TARBALL = $(BUILD)/page/vis-timeline-$(VIS_VERSION).tgz
# The npm tarball or its unpacked folder. A release carries the tarball here.
VIS_TIMELINE ?= $(wildcard emit/page/vis-timeline-$(VIS_VERSION).tgz)

VIS_FOLDER = $(if $(VIS_TIMELINE),$(wildcard $(VIS_TIMELINE)/.))
FETCH_VIS = emit/page/fetch $(VIS_VERSION) $(VIS_SHA512) $(VIS_TARBALL) $(if $(VIS_FOLDER),,$(VIS_TIMELINE))
PAGE_TOOLS = $(BUILD)/page/tools

$(VIS_TARBALL):
	@$(FETCH_VIS)

# Rewritten only when it changes.
$(BUILD)/page/template.inc: FORCE
	@mkdir -p $(@D)
	@if [ $(PAGE) = no ]; then :; \
	elif [ -n '$(VIS_FOLDER)' ] || [ -f $(VIS_TARBALL) ] || $(FETCH_VIS); then \
		emit/page/embed $(or $(VIS_FOLDER),$(VIS_TARBALL)); \
	else \
		echo 'The page of --html needs vis-timeline, which could not be had.' >&2; \
		echo 'hint: install npm, or supply it: make VIS_TIMELINE=$(notdir $(VIS_TARBALL))' >&2; \
		echo 'hint: make PAGE=no builds without the page' >&2; \
		exit 1; \
	fi >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(BUILD)/page/tables.inc: emit/page/tables.awk emit/page/tables.json
	@mkdir -p $(@D)
	@awk -f $^ >$@

$(BUILD)/emit/timeline/html.o: $(BUILD)/page/template.inc
$(patsubst %,$(BUILD)/emit/timeline/%.o,html frame_tables note_tables request_tables): $(BUILD)/page/tables.inc

$(PAGE_TOOLS)/installed: t/browser/package.json t/browser/package-lock.json
	mkdir -p $(@D)
	cp $^ $(@D)
	cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	touch $@

# The tools find their packages only from within their own folder, so they check a copy.
lint-page: $(PAGE_TOOLS)/installed
	rm -rf $(PAGE_TOOLS)/emit $(PAGE_TOOLS)/t $(PAGE_TOOLS)/bench
	cp --parents emit/page/*.js emit/page/*.json emit/page/*.ts t/browser/*.mjs bench/*.mjs $(PAGE_TOOLS)
	cp t/browser/eslint.config.mjs t/browser/tsconfig.json $(PAGE_TOOLS)
	cd $(PAGE_TOOLS) && node_modules/.bin/eslint --max-warnings 0 -c eslint.config.mjs . && \
		node_modules/.bin/tsc

.PHONY: lint-page
