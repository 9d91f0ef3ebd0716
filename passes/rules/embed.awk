# Turns each NAME.md into the C string text_NAME.
FNR == 1 {
    name = FILENAME
    sub(/.*\//, "", name)
    sub(/\.md$/, "", name)
    gsub(/-/, "_", name)
    printf "%sstatic const char text_%s[] =\n", (NR > 1 ? ";\n" : ""), name
}
{
    gsub(/[\\"?]/, "\\\\&")
    printf "    \"%s\\n\"\n", $0
}
END { print ";" }
