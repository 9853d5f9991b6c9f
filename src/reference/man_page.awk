# Copies the man page's template, and fills in its lines of the form @PART@.

function as_roff(words) {
    gsub(/\\/, "&e", words)
    gsub(/-/, "\\-", words)
    gsub(/'/, "\\(aq", words)
    return words ~ /^\./ ? "\\&" words : words
}

function print_options(    i, stop) {
    for (i = 1; i <= options; i++) {
        if (title[i] != "") {
            stop = index(title[i] ". ", ". ")
            print ".SS " as_roff(substr(title[i], 1, stop - 1))
            if (stop < length(title[i]))
                print as_roff(substr(title[i], stop + 2)) "."
        }
        print ".TP\n\\fB" as_roff(name[i]) "\\fR" \
            (argument[i] == "" ? "" : " \\fI" as_roff(argument[i]) "\\fR")
        print as_roff(meaning[i])
    }
}

function print_lines(lines, count,    i) {
    for (i = 1; i <= count; i++)
        print as_roff(lines[i])
}

$0 == "@USAGE@" { print as_roff(usage); next }
$0 == "@OPTIONS@" { print_options(); next }
$0 == "@VIEWS@" { print_lines(view, views); next }
$0 == "@EXAMPLES@" { print_lines(example, examples); next }
$0 == "@DESCRIPTION@" {
    for (i = 1; i <= paragraphs; i++)
        print (i > 1 ? ".PP\n" : "") as_roff(prose[i])
    next
}
{
    sub(/@VERSION@/, version)
    print
}
