/* Decides what to fold, and names what was folded. */
#include "cli/timeline/fold.h"

#include "cli/base/text.h"

#include <stdlib.h>
#include <string.h>

static void add_value(few_values *few, uint32_t value)
{
    if (few->count > FEW_NAMED)
        return;
    for (uint32_t i = 0; i < few->count; i++)
        if (few->values[i] == value)
            return;
    if (few->count < FEW_NAMED)
        few->values[few->count] = value;
    few->count++;
}

static bool is_member(const cli_run *run, uint32_t object)
{
    return object != NO_OBJECT && run->objects.at[object].name != run->objects.at[object].family;
}

void variety_add(cli_variety *variety, const cli_run *run, fold_key key)
{
    add_value(&variety->channels, key.channel);
    add_value(is_member(run, key.object) ? &variety->members : &variety->named_objects, key.object);
    add_value(&variety->details, key.detail);
}

fold_key variety_fold(const cli_variety *variety, const cli_run *run, fold_key key)
{
    if (is_member(run, key.object))
        key.object = variety->members.count > FEW ? FOLDED : key.object;
    else if (variety->named_objects.count > FEW_NAMED)
        key.object = FOLDED_NAMED;
    key.channel = variety->channels.count > FEW ? FOLDED : key.channel;
    key.detail = variety->details.count > FEW ? FOLDED : key.detail;
    return key;
}

void crowd_add(cli_crowd *crowd, uint32_t number, const char *name)
{
    while (crowd->rounds.count <= number)
        array_push(crowd->rounds, 0);
    if (crowd->rounds.at[number] == crowd->round + 1)
        return;
    crowd->rounds.at[number] = crowd->round + 1;
    size_t stem = strcspn(name, strchr(name, '#') ? "#" : "[");
    unsigned long index = name[stem] ? strtoul(name + stem + 1, NULL, 10) : 0;
    if (crowd->count++ == 0) {
        crowd->first = name;
        crowd->least = crowd->most = index;
    }
    crowd->is_mixed |= !name[stem] || !strchr(name, '#') != !strchr(crowd->first, '#') ||
                       strncmp(name, crowd->first, stem + 1) != 0;
    crowd->least = index < crowd->least ? index : crowd->least;
    crowd->most = index > crowd->most ? index : crowd->most;
}

static char *describe_crowd(const cli_crowd *crowd, const char *plural)
{
    if (crowd->count <= 1)
        return copied(crowd->count ? crowd->first : "");
    if (crowd->is_mixed)
        return formatted("%s %s", count_text(crowd->count).text, plural);
    const char *hash = strchr(crowd->first, '#');
    if (hash)
        return formatted("%s copies of %.*s", count_text(crowd->count).text,
                         (int)(hash - crowd->first), crowd->first);
    int stem = (int)strcspn(crowd->first, "[");
    if (crowd->most - crowd->least + 1 == crowd->count)
        return formatted("%.*s[%lu-%lu]", stem, crowd->first, crowd->least, crowd->most);
    return formatted("%s of %.*s", count_text(crowd->count).text, stem, crowd->first);
}

char *crowd_name(cli_crowd *crowd, const char *plural)
{
    char *name = made_safe(describe_crowd(crowd, plural));
    *crowd = (cli_crowd){.rounds = crowd->rounds, .round = crowd->round + 1};
    return name;
}
