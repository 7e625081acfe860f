/* The stages of a compilation that an editor needs. */
#include "compiler/analysis.h"

#include "compiler/syntax/sources.h"

static bool parse_for_analysis(seq_analysis *analysis, const seq_source *source,
                               const seq_compile_options *options, bool skips_imports)
{
    seq_unit *unit = &analysis->unit;
    analysis->facts = (seq_facts){0};
    if (!seq_unit_open(unit, options))
        return false;
    unit->is_analysis = true;
    unit->skips_imports = skips_imports;
    seq_sources_parse(unit, source, NULL, NULL);
    return !unit->halted;
}

bool seq_analyse_syntax(seq_analysis *analysis, const seq_source *source,
                        const seq_compile_options *options)
{
    return parse_for_analysis(analysis, source, options, true);
}

bool seq_analyse(seq_analysis *analysis, const seq_source *source,
                 const seq_compile_options *options)
{
    if (!parse_for_analysis(analysis, source, options, false))
        return false;
    analysis->unit.is_muted = analysis->unit.tree_is_wrong;
    seq_check(&analysis->unit, &analysis->facts);
    return !analysis->unit.halted;
}

void seq_analysis_free(seq_analysis *analysis)
{
    seq_facts_free(&analysis->unit, &analysis->facts);
    seq_program_destroy(seq_unit_close(&analysis->unit));
}
