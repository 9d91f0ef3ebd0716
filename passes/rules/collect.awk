# Reads the rules' files. With part=names it declares RULE_NAME and check_NAME for each NAME.c; with part=table
# it writes each one's row of `lint_rules`, whose text is the comment "For the manual".
FNR == 1 {
    name = FILENAME
    gsub(/.*\/|\.c$/, "", name)
    names[++count] = name
    spelling = name
    gsub(/_/, "-", spelling)
    rows[count] = sprintf("{.name = \"%s\", .check = check_%s, .needs_masks = %s, .text =\n", spelling, name, needs_masks)
}
/^ \*\/$/ { in_text = 0 }
in_text && in_text++ > 1 {
    line = substr($0, 4)
    gsub(/[\\"?]/, "\\\\&", line)
    rows[count] = rows[count] "    \"" line "\\n\"\n"
}
/^\/\* For the manual:$/ { in_text = 1 }
END {
    if (part == "table") {
        for (i = 1; i <= count; i++)
            print rows[i] "},"
        exit
    }
    print "enum rule {"
    for (i = 1; i <= count; i++)
        print "    RULE_" toupper(names[i]) ","
    print "    RULE_COUNT,\n};\n\nstruct lint_context;"
    for (i = 1; i <= count; i++)
        print "void check_" names[i] "(struct lint_context *lint);"
}
