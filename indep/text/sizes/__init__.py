"""Reading a question about every size.

It is done on the surface tree, before both passes. `abbreviations` and `dots` are opened,
`mentions` lists the indexed names, `roles` settles which letters are sizes and which stems are
families, and `translation` gives each member its one name. The passes then take those names as
they would any quoted variable. `sized_text` takes these steps, and `general` is the entry.
"""
