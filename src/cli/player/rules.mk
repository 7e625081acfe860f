# The player's page, built into seqrun.

CLI_GENERATED += $(GEN)/player_page.h

$(GEN)/player_page.h: src/cli/player/embed.awk $(wildcard src/cli/player/page/*)
	@mkdir -p $(@D)
	LC_ALL=C awk -f $< src/cli/player/page/page.html > $@
