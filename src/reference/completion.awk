# Copies the completion's template, and fills in the lists at its lines of the form "# @LIST@".

function print_words(words, count,    i) {
    for (i = 1; i <= count; i++)
        print "        '" words[i] "'"
}

# placement[:sm|start] stands for placement, placement:sm and placement:start.
function print_views(    i, j, count, parts) {
    for (i = 1; i <= views; i++) {
        sub(/ .*/, "", view[i])
        count = split(view[i], parts, /\[:|\||\]/)
        for (j = 2; j <= count; j++)
            parts[j] = parts[1] ":" parts[j]
        print_words(parts, count > 1 ? count - 1 : 1)
    }
}

$2 == "@OPTIONS@" {
    for (i = 1; i <= options; i++)
        print "        [" name[i] "]='" argument[i] "'"
    next
}
$2 == "@VIEWS@" { print_views(); next }
$2 == "@GPUS@" { count = split(gpus, names); print_words(names, count); next }
{ print }
