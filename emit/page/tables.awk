# Turns tables.json, which has one member a line, into the macros COLUMNS and CONSTANTS for C.
BEGIN { FS = "\"" }
/\{$/ { group = $2; next }
NF == 5 { columns = columns " X(" toupper(group "_" $2) ", \"" group "_" $2 "\")" }
NF == 3 { constants = constants " " group "_" $2 " = " substr($3, 3) + 0 "," }
END {
	print "#define COLUMNS(X)" columns
	print "#define CONSTANTS" constants
}
