# The man page, the completion and docs/options.md are all made from `warpscope --help`, which
# prints the tables of options.
help_text = src/reference/help.txt
$(help_text): warpscope$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && LC_ALL=C $(builddir)/$< --help >$@.new && mv $@.new $@

# The prerequisites are the help, the reader, a writer and, if it has one, the writer's template.
from_help = $(help_text) src/reference/read_help.awk
write_from_help = $(AWK) -v version='$(VERSION)' -v gpus='$(basename $(notdir $(dist_gpus_DATA)))' \
	$(addprefix -f ,$(filter %.awk,$^)) $(filter-out %.awk Makefile,$^)

man_page = src/reference/warpscope.1
$(man_page): $(from_help) src/reference/man_page.awk src/reference/man_page.in
	$(AM_V_GEN)$(write_from_help) >$@.new && mv $@.new $@
nodist_man1_MANS = $(man_page)

window_man_page = src/reference/warpscope-gui.1
$(window_man_page):
	$(AM_V_GEN)$(MKDIR_P) $(@D) && echo '.so man1/warpscope.1' >$@
if GUI
nodist_man1_MANS += $(window_man_page)
endif

completion = src/reference/warpscope
$(completion): $(from_help) src/reference/completion.awk src/reference/completion.sh Makefile
	$(AM_V_GEN)$(write_from_help) >$@.new && mv $@.new $@
completionsdir = $(datadir)/bash-completion/completions
nodist_completions_DATA = $(completion)

options_page = src/reference/options.md
$(options_page): $(from_help) src/reference/options_page.awk
	$(AM_V_GEN)$(write_from_help) >$@.new && mv $@.new $@
noinst_DATA += $(options_page)

.PHONY: update-options
update-options: $(options_page)
	$(AM_V_GEN)cp $< $(srcdir)/docs/options.md

CLEANFILES += $(help_text) $(man_page) $(window_man_page) $(completion) $(options_page)
EXTRA_DIST += \
	src/reference/completion.awk src/reference/completion.sh \
	src/reference/man_page.awk src/reference/man_page.in \
	src/reference/options_page.awk \
	src/reference/read_help.awk
