# Writes docs/options.md.

function in_cell(words) {
    gsub(/\|/, "\\|", words)
    return words
}

function as_markdown(words) {
    gsub(/[*<]/, "\\\\&", words)
    gsub(/--[a-z][a-z-]*/, "`&`", words)
    return words
}

END {
    print "# Options\n\n    warpscope " usage "\n"
    print "`make update-options` writes this page from the program's table of options, which also gives `--help`, the"
    print "man page and the completion. [Command line](command-line.md) has the details."
    for (i = 1; i <= options; i++) {
        if (title[i] != "") {
            stop = index(title[i] ". ", ". ")
            print "\n## " substr(title[i], 1, stop - 1) "\n"
            if (stop < length(title[i]))
                print as_markdown(substr(title[i], stop + 2)) ".\n"
            print "| Option | Meaning |\n|---|---|"
        }
        print "| `" name[i] (argument[i] == "" ? "" : " " in_cell(argument[i])) "` | " \
            in_cell(as_markdown(meaning[i])) " |"
    }
    print "\n## Views\n"
    for (i = 1; i <= views; i++)
        print "    " view[i]
}
