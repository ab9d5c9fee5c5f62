"""Reading a table as people save it. docs/reading.md has the rules.

    source    any format, as lines of text     workbook, markup, records
    grid      a line, as cells                 separator
    finding   which lines are the table        layout, pattern, header, labelled
    table     its columns, by name
    reading   two of them, as points           body, columns, codes, totals
    columns   one of them, as values           cells, units, labels, dates, clocks, date_spellings
    account   what became of each line
    offer     all of that for a page, redone as far as a choice undoes it
    words     everything that it says

Every guess can be overruled by `Options`. Where a guess could change the fit and the file does not
settle it, the reader raises a `Question`.
"""
