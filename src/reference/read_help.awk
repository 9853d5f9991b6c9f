# Reads the first file, which is `warpscope --help`, for the writer that is given after this one:
#   usage                       the words after "Usage: warpscope"
#   prose[1..paragraphs]        what is no list
#   name, argument, meaning     each [1..options]; title[i] is set if a group starts at option i
#   view[1..views], example[1..examples]

function joined(left, right) {
    return left == "" ? right : left " " right
}

function end_paragraph() {
    if (text != "")
        prose[++paragraphs] = text
    text = list = ""
}

function add_option(line,    gap) {
    gap = index(line, "  ")
    if (gap) {
        meaning[++options] = substr(line, gap)
        sub(/^ +/, "", meaning[options])
        line = substr(line, 1, gap - 1)
    } else {
        meaning[++options] = ""
    }
    name[options] = $1
    argument[options] = substr(line, length($1) + 2)
    sub(/:$/, "", text)
    title[options] = text
    text = ""
}

NR == FNR {
    if (sub(/^Usage: warpscope /, ""))
        usage = $0
    else if ($0 == "")
        end_paragraph()
    else if ($0 == "Views:" || $0 == "Examples:")
        list = $0
    else if (list == "Views:")
        view[++views] = substr($0, 3)
    else if (list == "Examples:")
        example[++examples] = substr($0, 3)
    else if (/^  --/)
        add_option(substr($0, 3))
    else if (sub(/^   +/, ""))
        meaning[options] = joined(meaning[options], $0)
    else
        text = joined(text, $0)
    next
}
