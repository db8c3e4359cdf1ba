#let soft = rgb("#545c66")
#let bold = text.with(weight: "bold") // far quicker than `strong`, of which Typst tracks every use

#let report(title, authors, notice, body) = {
  set document(title: title, author: authors, date: none)
  set text(font: "Libertinus Serif", size: 11pt, lang: "en")
  set par(justify: true, leading: 0.62em, spacing: 1em)
  set page(paper: "a4", margin: 25mm, numbering: "1", header: context {
    if counter(page).get().first() > 1 { text(8.5pt, soft, if notice == "" { title } else { notice }) }
  })
  set heading(numbering: "1.1")
  show heading.where(level: 1): set block(above: 1.8em, below: 0.9em)
  show heading.where(level: 2): set block(above: 1.5em, below: 0.8em)
  show heading.where(level: 2): set text(11.5pt)
  set list(spacing: 0.9em)
  align(center, {
    set par(justify: false)
    block(below: 1.3em, text(20pt, weight: "bold", title))
    authors.join(", ")
  })
  if notice != "" {
    block(width: 100%, inset: 8pt, fill: rgb("#fff6e0"), stroke: 0.5pt + rgb("#e0b252"), strong(notice))
  }
  body
}

#let caption(label, words) = text(10pt)[#bold(label + ".") #words]
#let footnoted(note) = if note != [] { block(above: 0.7em, text(8.5pt, soft, note)) }

#let ruled(label, words, note, breakable, size, headers, cells, ..layout) = {
  set par(justify: false, leading: 0.5em)
  block(above: 1.6em, below: 1.6em, breakable: breakable, {
    block(below: 0.7em, sticky: true, caption(label, words))
    set text(size, number-width: "tabular")
    table(
      stroke: none,
      ..layout,
      table.header(table.hline(stroke: 0.9pt), ..headers.map(bold), table.hline(stroke: 0.5pt)),
      ..cells,
      table.hline(stroke: 0.9pt),
    )
    footnoted(note)
  })
}

#let tabulation(label, words, note, breakable, widths, sides, headers, cells) = ruled(
  label, words, note, breakable,
  calc.min(9.5pt, 9.5pt * 105 / widths.sum()), // about a hundred characters fit on a line at full size
  headers, cells,
  columns: widths.map(width => width * 1fr),
  align: (x, y) => sides.at(x) + if y == 0 { bottom } else { top },
  inset: (x, y) => (left: if x > 0 and sides.at(x) != sides.at(x - 1) and sides.at(x) == left { 10pt } else { 3pt }, right: 3pt, y: 3.5pt),
)

// Each column is one cell of lines. Fixed edges keep the lines level, whichever font a character needs.
#let listing(label, words, note, breakable, sides, headers, columns) = {
  show table: set par(leading: 7pt)
  show table: set text(top-edge: 6.3pt, bottom-edge: 0pt)
  ruled(label, words, note, breakable, 9.5pt, headers, columns, columns: sides.len(), column-gutter: 1fr, align: sides, inset: (x: 3pt, y: 3.5pt))
}

#let picture(label, words, note, path, alt) = block(above: 1.6em, below: 1.6em, breakable: false, {
  set par(justify: false, leading: 0.5em)
  layout(page => {
    let whole = image(path, width: page.width, alt: alt)
    if measure(whole).height > 205mm { align(center, image(path, height: 205mm, alt: alt)) } else { whole }
  })
  block(above: 0.6em, caption(label, words))
  footnoted(note)
})

#let quotation(words, attribution) = block(inset: (left: 1em, y: 0.2em), stroke: (left: 1.5pt + luma(210)), {
  emph(words)
  if attribution != "" { block(above: 0.6em, text(8.5pt, soft, attribution)) }
})
