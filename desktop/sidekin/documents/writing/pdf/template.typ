// Lays out data.json, which content.py and writer.py make. Nothing in it is ever evaluated.
#let data = json("data.json")
#let (styles, paper) = (data.styles, data.page)
#let palette = data.palette.pairs().map(((name, color)) => (name, rgb(color))).to-dict()
#let line-of(weight) = weight * 1pt + palette.border

// A line's box is as tall as its line height, as in a browser, whichever font its letters are in.
#let look(style, scale: 1) = (
  size: style.size * scale * 1pt,
  weight: style.weight,
  style: if style.italic { "italic" } else { "normal" },
  fill: rgb(style.color),
  top-edge: (0.8 + (style.line_height - 1) / 2) * 1em,
  bottom-edge: -(0.2 + (style.line_height - 1) / 2) * 1em,
)
#let background(style, otherwise: none) = {
  if style.background == none { otherwise } else { rgb(style.background) }
}
#let around(style) = (above: style.space_before * 1pt, below: style.space_after * 1pt)
#let gap = styles.body.space_after * 1pt
#let figure-gap = calc.max(gap * 1.5, 10pt)

#let (edge, side) = (..lower(paper.page_numbers).split(" "), none).slice(0, 2)
#let sides = (left: left, center: center, right: right)
#let page-number = context align(sides.at(side), text(..look(styles.caption), counter(page).display()))

#set document(title: if data.title != "" { data.title })
#set page(
  width: paper.width * 1pt,
  height: paper.height * 1pt,
  margin: ("top", "right", "bottom", "left").map(at => (at, paper.at("margin_" + at) * 1pt)).to-dict(),
  fill: if palette.white != rgb("#FFFFFF") { palette.white },
  header: if edge == "top" { page-number },
  footer: if edge == "bottom" { page-number },
)
// Without ligatures, text copies and searches as it was typed.
#set text(font: data.fonts, lang: data.language, ligatures: false, ..look(styles.body))
#set par(leading: 0pt, spacing: calc.max(gap, styles.body.space_before * 1pt))
#set strong(delta: 700 - calc.min(styles.body.weight, 400))
#show heading: it => it.body

// A line may break at an empty box, which unlike a zero-width space is not copied with the text.
#let joined(pieces) = pieces.map(text).join(box())

#let span(each) = {
  if type(each) == str { return text(each) }
  let body = joined(each.pieces)
  if "code" in each.looks {
    body = text(font: data.code-fonts, size: 0.92em, body)
    body = highlight(fill: palette.light_grey, extent: 1pt, radius: 2pt, body)
  }
  if "bold" in each.looks { body = strong(body) }
  if "italic" in each.looks { body = emph(body) }
  if "struck" in each.looks { body = strike(body) }
  if each.link == "" { return body }
  link(each.link, text(fill: palette.highlight, underline(offset: 0.15em, body)))
}
#let spans(all) = all.map(span).join(default: [])

#let draw-heading(it) = {
  let style = data.headings.at(it.rank)
  let body = text(..look(style), spans(it.text))
  let rule = (stroke: (bottom: 2pt + palette.highlight), inset: (bottom: style.size * 0.3pt))
  block(
    width: 100%, sticky: true, fill: background(style), ..around(style), ..if it.rank == 0 { rule },
    heading(level: it.rank + int(data.has-title), body),
  )
}

// Drawn, because few fonts have these signs.
#let tick-box(done) = box(
  width: 0.8em, height: 0.8em, radius: 1.5pt, baseline: 0.05em,
  stroke: 0.8pt + palette.highlight, fill: if done { palette.highlight },
  if done {
    let corners = (curve.move((20%, 52%)), curve.line((42%, 74%)), curve.line((80%, 28%)))
    place(top + left, curve(stroke: 1.1pt + palette.white, ..corners))
  },
)

#let draw-list(it, draw) = {
  let bodies = it.items.map(item => {
    set par(spacing: gap / 3)
    draw(item.blocks)
  })
  let shape = (indent: 0.5em, body-indent: 0.6em, spacing: gap / 3, tight: false)
  let marker(number) = {
    let done = it.items.at(number - if it.start == none { 0 } else { it.start }).done
    let sign = if it.start == none { "•" } else { str(number) + "." }
    text(fill: palette.highlight, if done == none { sign } else { [#sym.zws#tick-box(done)] })
  }
  if it.start == none and it.items.all(item => item.done == none) {
    list(marker: ("•", "–").map(sign => text(fill: palette.highlight, sign)), ..shape, ..bodies)
  } else {
    enum(start: if it.start == none { 0 } else { it.start }, numbering: marker, ..shape, ..bodies)
  }
}

#let draw-table(it) = {
  let (head, cell) = (styles.table_header, styles.table_cell)
  let first = int(it.header != none)
  set text(..look(cell, scale: it.scale))
  set table.cell(breakable: it.rows-break)
  let header = if it.header != none {
    (table.header(..it.header.map(each => text(..look(head, scale: it.scale), spans(each)))),)
  }
  block(above: gap, below: figure-gap, breakable: it.breakable, table(
    columns: it.widths.map(width => width * 1fr),
    align: it.alignments.map(name => (left: start, center: center, right: end).at(name)),
    inset: (x: data.cell-padding * it.scale * 1pt, y: 3.5pt * it.scale),
    stroke: (x: none, top: none, bottom: line-of(0.5)),
    fill: (_, row) => {
      if row < first { background(head) }
      else if calc.odd(row - first) { palette.light_grey }
      else { background(cell) }
    },
    ..header,
    ..it.cells.map(spans),
  ))
}

#let draw-code(it) = block(
  width: 100%, inset: (x: 10pt, y: 8pt), radius: 3pt, breakable: it.breakable,
  fill: background(styles.code, otherwise: palette.light_grey), above: gap, below: figure-gap,
  {
    set text(font: data.code-fonts, ..look(styles.code))
    for (role, pieces) in it.pieces {
      if role == "" { joined(pieces) } else { text(rgb(data.code-colors.at(role)), joined(pieces)) }
    }
  },
)

#let draw-figure(it) = block(width: 100%, breakable: false, spacing: figure-gap, {
  let picture = image(it.file, width: it.width * 1pt, alt: it.alt)
  if it.kind == "chart" {
    if it.caption != none { block(below: 4pt, strong(spans(it.caption))) }
    block(above: 0pt, picture)
  } else {
    set align(center)
    block(below: 4pt, picture)
    if it.caption != none { block(above: 4pt, text(..look(styles.caption), spans(it.caption))) }
  }
})

#let draw-quote(it, draw) = {
  let bar = 2.5pt + palette.highlight
  block(
    width: 100%, spacing: figure-gap, inset: (x: 12pt, y: 2pt), fill: background(styles.quote),
    stroke: if it.rtl { (right: bar) } else { (left: bar) },
    { set text(..look(styles.quote)); draw(it.blocks) },
  )
}

#let draw(blocks) = for it in blocks {
  set text(dir: if it.rtl { rtl } else { ltr })
  if it.leads { block(width: 100%, sticky: true, par(spans(it.text))) }
  else if it.kind == "paragraph" { par(spans(it.text)) }
  else if it.kind == "heading" { draw-heading(it) }
  else if it.kind == "list" { draw-list(it, draw) }
  else if it.kind == "table" { draw-table(it) }
  else if it.kind == "code" { draw-code(it) }
  else if it.kind == "quote" { draw-quote(it, draw) }
  else if it.kind == "rule" { block(spacing: figure-gap, line(length: 100%, stroke: line-of(0.75))) }
  else if it.kind == "page break" { pagebreak(weak: true) }
  else { draw-figure(it) }
}

#draw(data.blocks)
