# Turns readelf's dump of abi.sh's probe into a record, with one promise on each line. `headers` has
# the paths of the public headers, each followed by a slash.

/^ <[0-9]+><[0-9a-f]+>:.*DW_TAG_/ {
    split($1, place, /[<>]+/)
    depth = place[2]
    entry = latest[depth] = place[3]
    parent = latest[depth - 1]
    child[parent, ++children[parent]] = entry
    tag[entry] = $NF
    gsub(/\(DW_TAG_|(_type)?\)/, "", tag[entry])
}

$2 ~ /^DW_AT_/ {
    attribute = $2
    gsub(/DW_AT_|:/, "", attribute)
    value = $NF
    if (attribute == "type" && match($0, /<0x[0-9a-f]+>/)) value = substr($0, RSTART + 3, RLENGTH - 4)
    if (attribute == "name") { value = $0; sub(/.*: (\([a-z]+\) )?/, "", value) }
    at[entry, attribute] = value
}

# Rows of the tables of folders and of files. A system's header may share a name with one of ours.
/^  [0-9]+\t\// { folder[$1] = substr($0, index($0, "/")) }
NF == 5 && $1 ~ /^[0-9]+$/ && index(headers, folder[$2] "/" $5 "/") { is_public[$1] = 1 }

# Types read from right to left, as in `char const *`.
function spell(type,    inner) {
    if (type == "") return "void"
    if (at[type, "name"] != "") return at[type, "name"]
    inner = spell(at[type, "type"])
    if (tag[type] == "pointer") return inner (inner ~ /\*$/ ? "*" : " *")
    if (tag[type] == "subroutine") return inner " (" spell_parts(type) ")"
    if (tag[type] == "array") return inner "[" spell_parts(type) "]"
    if (tag[type] ~ /structure|union/) return tag[type] " {" spell_parts(type) "}"
    return inner " " tag[type]
}

function spell_parts(type,    i, text) {
    for (i = 1; i <= children[type]; i++) text = text (i > 1 ? ", " : "") spell_part(child[type, i])
    return text
}

function spell_part(part,    bits) {
    if (tag[part] == "unspecified_parameters") return "..."
    if (tag[part] == "formal_parameter") return spell(at[part, "type"])
    if (tag[part] == "subrange") return at[part, "count"] ? at[part, "count"] : at[part, "upper_bound"] + 1
    if (at[part, "bit_size"]) bits = ", " at[part, "bit_size"] " bits from " at[part, "bit_offset"]
    return at[part, "name"] " at " (at[part, "data_member_location"] + 0) ": " spell(at[part, "type"]) bits
}

# The first name within a type: aw_shape, for `aw_shape const *`.
function core(type) { return type == "" || at[type, "name"] != "" ? at[type, "name"] : core(at[type, "type"]) }

function kind(type,    name) {
    name = at[type, "name"]
    if (at[child[type, 1], "name"] == "struct_size") return "options"
    return is_handed_out[name] && !is_callers[name] ? "handed-out" : "fixed"
}

function describe(entry,    name, i) {
    name = at[entry, "name"]
    if (tag[entry] == "variable" && sub(/^export_/, "", name))
        print "symbol " name ": " spell(at[at[entry, "type"], "type"]) | "sort"
    if (!is_public[at[entry, "decl_file"]]) return

    if (tag[entry] == "typedef" && spell(at[entry, "type"]) != name)
        print "typedef " name ": " spell(at[entry, "type"])
    if (tag[entry] == "enumeration")
        for (i = 1; i <= children[entry]; i++)
            print "enum " (name ? name "." : "") at[child[entry, i], "name"] " = " at[child[entry, i], "const_value"]
    if (tag[entry] ~ /structure|union/ && name && children[entry]) {
        print "struct " name " " kind(entry) " " at[entry, "byte_size"] " bytes"
        for (i = 1; i <= children[entry]; i++) print "field " name "." spell_part(child[entry, i])
    }
}

END {
    for (entry in tag) {
        type = at[entry, "type"]
        if (tag[entry] == "subroutine" && tag[type] == "pointer") is_handed_out[core(type)] = 1
        else if (tag[entry] ~ /subroutine|parameter|member/) is_callers[core(type)] = 1
    }
    unit = latest[0]
    for (i = 1; i <= children[unit]; i++) describe(child[unit, i])
    fflush() # the sorted symbols come last
}
