#include "text/import/layout/column_names.h"

#include "text/import/field.h"

#include <ctype.h>

bool is_id_name(TextField name)
{
    if (MATCHES_ANY_WORD(name, "id", "iid", "fid", "uid", "eid", "geneid", "sampleid", "entrezid",
                         "taxid", "otuid", "userid", "customerid", "patientid", "subjectid",
                         "Unnamed: 0", "...1"))
        return true;
    if (get_field_length(name) < 3)
        return false;
    const char *suffix = name.end - 2;
    const bool starts_word = !isalpha((unsigned char)suffix[-1]) ||
                             (*suffix == 'I' && islower((unsigned char)suffix[-1]));
    return (starts_word && strncasecmp(suffix, "id", 2) == 0) ||
           (strncasecmp(name.start, "id", 2) == 0 && ispunct((unsigned char)name.start[2]));
}

ColumnRole get_column_role(TextField name)
{
    if (MATCHES_ANY_WORD(name, "from", "source", "src", "node1", "node_1", "id1", "id_1",
                         "FromNodeId", "from_id", "source_id", "from_node", "source_node"))
        return ROLE_SOURCE;
    if (MATCHES_ANY_WORD(name, "to", "target", "dst", "dest", "destination", "node2", "node_2",
                         "id2", "id_2", "ToNodeId", "to_id", "target_id", "to_node", "target_node"))
        return ROLE_TARGET;
    if (MATCHES_ANY_WORD(name, "weight", "weights", "edge_weight"))
        return ROLE_WEIGHT;
    if (MATCHES_ANY_WORD(name, "time", "timestamp", "ts", "date", "year", "key"))
        return ROLE_TIME;
    if (MATCHES_ANY_WORD(name, "entrez", "index", "idx", "rowname", "rownames", "row.names",
                         "row_names", "sample", "subject", "patient", "participant", "gene", "otu",
                         "probe", "name", "edge", "no.", "s.no", "nr", "#"))
        return ROLE_ID;
    return is_id_name(name) ? ROLE_ID : ROLE_UNKNOWN;
}

bool has_endpoint_names(Tokenizer row)
{
    constexpr int MAX_FIELDS = 256;
    bool has_role[ROLE_UNKNOWN + 1] = {};
    Error ignored;
    for (TextField name;
         row.has_field && row.column < MAX_FIELDS && read_field(&row, &name, &ignored);)
        has_role[get_column_role(name)] = true;
    return has_role[ROLE_SOURCE] && has_role[ROLE_TARGET];
}

bool is_total_label(TextField label)
{
    /* As in "Total:" and "Total sales". */
    TextField first_word = {.start = label.start, .end = label.start};
    while (first_word.end < label.end && !strchr(" :(", *first_word.end))
        first_word.end++;
    return MATCHES_ANY_WORD(first_word, "total", "totals") ||
           MATCHES_ANY_WORD(label, "grand total", "column total", "overall", "sum", "all", "gesamt",
                            "summe", "totale", "totaal");
}
