//! A picture of a trellis.

use std::fmt::{self, Display, Formatter};

use super::results::Trellis;
use crate::dense::State;
use crate::dense::exact::trellis::Cell;
use crate::dense::path::Path;
use crate::error::{Result, error};
use crate::limits::MAX_PICTURE_POSITIONS;
use crate::model::Label;

/// The most states that are shown, unless the best path alone has more.
const MAX_ROWS: usize = 16;
const ROW_HEIGHT: usize = 34;
const MARGIN: usize = 16;
const GRID_TOP: usize = 76;
const MIN_WIDTH: usize = 690;

const INK: &str = "#1f2933";
const FAINT: &str = "#7b8794";
const PATH: &str = "#e8590c";
const FLOOR: &str = "#c2255c";
const NOT_LIVE: &str = "#e9ecef";

impl<S: Label + Display> Trellis<'_, S> {
    /// Draws the trellis as SVG, with one heading from `symbols` over each position.
    ///
    /// Cells are shaded by posterior, and the best path, floor hits and pruned cells are marked.
    /// A large model shows the states on that path, and the likeliest others.
    #[doc(alias = "explain")]
    pub fn to_svg(&self, symbols: impl IntoIterator<Item = impl Display>) -> Result<String> {
        let len = self.len();
        if len > MAX_PICTURE_POSITIONS {
            return Err(error!(
                LimitExceeded,
                "{len} positions are too many to draw: the limit is {MAX_PICTURE_POSITIONS}"
            ));
        }
        let headings: Vec<String> =
            symbols.into_iter().take(len + 1).map(|s| s.to_string()).collect();
        if headings.len() != len {
            return Err(error!(InvalidInput, "a picture of {len} positions needs {len} headings"));
        }
        let path = self.tables.best_path();
        let rows = self.states_to_show(path.states());
        let names: Vec<String> =
            rows.iter().map(|&state| self.labels.of_state(state).to_string()).collect();
        let widest =
            |texts: &[String]| texts.iter().map(|text| text_width(text)).max().unwrap_or(0);
        let (left, column_width) = (MARGIN + widest(&names) + 10, (widest(&headings) + 14).max(68));
        Ok(Picture { trellis: self, path, rows, names, headings, left, column_width }.to_string())
    }

    fn states_to_show(&self, path: &[State]) -> Vec<State> {
        let mut weights = vec![0.0_f64; self.labels.len()];
        for cell in (0..self.len()).flat_map(|position| self.tables.column(position)) {
            // A pruned cell has no posterior, so how near it came to winning stands in for one.
            let weight = if cell.pruned {
                0.01 / (1.0 + cell.delta.floor_hits() as f64)
            } else {
                cell.gamma
            };
            weights[cell.state.index()] = weights[cell.state.index()].max(weight);
        }
        path.iter().for_each(|state| weights[state.index()] = f64::INFINITY);
        let on_path = weights.iter().filter(|weight| weight.is_infinite()).count();
        let mut states: Vec<State> = self.hmm.states().collect();
        states.sort_by(|a, b| weights[b.index()].total_cmp(&weights[a.index()]));
        states.truncate(on_path.max(MAX_ROWS));
        states.sort();
        states
    }
}

struct Picture<'a, S> {
    trellis: &'a Trellis<'a, S>,
    path: Path<State>,
    rows: Vec<State>,
    names: Vec<String>,
    headings: Vec<String>,
    left: usize,
    column_width: usize,
}

impl<S> Display for Picture<'_, S> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let legend_top = GRID_TOP + self.rows.len() * ROW_HEIGHT + 18;
        let width = (self.left + self.headings.len() * self.column_width + MARGIN).max(MIN_WIDTH);
        let height = legend_top + 16 + MARGIN;
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="14" fill="{INK}">"#
        )?;
        writeln!(f, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
        self.labels(f)?;
        self.backgrounds(f)?;
        self.best_path(f)?;
        self.marks(f)?;
        legend(f, legend_top)?;
        writeln!(f, "</svg>")
    }
}

impl<S> Picture<'_, S> {
    fn corner(&self, position: usize, row: usize) -> (usize, usize) {
        (self.left + position * self.column_width, GRID_TOP + row * ROW_HEIGHT)
    }

    /// Each square of the grid: its position, its top left corner, and its cell if that is live.
    fn squares(&self) -> impl Iterator<Item = (usize, (usize, usize), Option<Cell<State>>)> {
        (0..self.headings.len()).flat_map(move |position| {
            self.rows.iter().enumerate().map(move |(row, &state)| {
                (position, self.corner(position, row), self.trellis.tables.cell(position, state))
            })
        })
    }

    fn labels(&self, f: &mut Formatter) -> fmt::Result {
        let (score, likelihood) = (self.path.score(), self.trellis.tables.forward_likelihood());
        let (shown, all) = (self.rows.len(), self.trellis.labels.len());
        let states =
            if shown < all { format!(" · {shown} of {all} states") } else { String::new() };
        writeln!(
            f,
            r#"<text x="{MARGIN}" y="28" font-size="13">Best path {score:.3} · log likelihood {likelihood:.3}{states}</text>"#
        )?;
        for (position, heading) in self.headings.iter().enumerate() {
            let (x, y) = (self.corner(position, 0).0 + self.column_width / 2, GRID_TOP - 10);
            writeln!(
                f,
                r#"<text x="{x}" y="{y}" text-anchor="middle" font-weight="bold">{}</text>"#,
                Escaped(heading)
            )?;
        }
        for (row, name) in self.names.iter().enumerate() {
            let (x, y) = (self.left - 10, self.corner(0, row).1 + ROW_HEIGHT / 2 + 5);
            writeln!(f, r#"<text x="{x}" y="{y}" text-anchor="end">{}</text>"#, Escaped(name))?;
        }
        Ok(())
    }

    fn backgrounds(&self, f: &mut Formatter) -> fmt::Result {
        for (_, corner, cell) in self.squares() {
            let fill = cell.map_or(NOT_LIVE.to_owned(), |cell| shade(cell.gamma));
            square(f, corner, (self.column_width, ROW_HEIGHT), &fill)?;
        }
        Ok(())
    }

    /// Boxes the cells of the path and joins their edges, which leaves their figures clear.
    fn best_path(&self, f: &mut Formatter) -> fmt::Result {
        let (mut previous, width, height) = (None, self.column_width - 24, ROW_HEIGHT - 10);
        writeln!(
            f,
            r#"<g fill="none" stroke="{PATH}" stroke-width="2.5" stroke-linecap="round">"#
        )?;
        for (position, state) in self.path.states().iter().enumerate() {
            let (x, y) = self.corner(position, self.rows.partition_point(|row| row < state));
            let (x, y, middle) = (x + 12, y + 5, y + ROW_HEIGHT / 2);
            writeln!(f, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="6"/>"#)?;
            if let Some((from_x, from_y)) = previous.replace((x + width, middle)) {
                writeln!(f, r#"<path d="M{from_x} {from_y}L{x} {middle}"/>"#)?;
            }
        }
        writeln!(f, "</g>")
    }

    /// Draws each live cell's posterior or its cross, and flags its floor hits.
    fn marks(&self, f: &mut Formatter) -> fmt::Result {
        for (position, (x, y), cell) in self.squares() {
            let Some(cell) = cell else { continue };
            let (middle_x, middle_y) = (x + self.column_width / 2, y + ROW_HEIGHT / 2);
            if cell.pruned {
                cross(f, middle_x, middle_y)?;
            } else if cell.gamma >= 0.005 {
                let (fill, y) = (if cell.gamma > 0.6 { "white" } else { INK }, middle_y + 4);
                writeln!(
                    f,
                    r#"<text x="{middle_x}" y="{y}" text-anchor="middle" font-size="12" fill="{fill}">{:.2}</text>"#,
                    cell.gamma
                )?;
            }
            let before = cell.psi.and_then(|psi| self.trellis.tables.cell(position - 1, psi));
            let mut hits_here =
                cell.delta.floor_hits() - before.map_or(0, |cell| cell.delta.floor_hits());
            if position + 1 == self.headings.len() {
                hits_here += self.trellis.hmm.end(cell.state).floor_hits();
            }
            if hits_here > 0 {
                corner_flag(f, x + self.column_width, y)?;
            }
        }
        Ok(())
    }
}

fn legend(f: &mut Formatter, top: usize) -> fmt::Result {
    let caption = |f: &mut Formatter, x: usize, text: &str| {
        writeln!(f, r#"<text x="{x}" y="{}" font-size="12">{text}</text>"#, top + 12)
    };
    let swatch = |f: &mut Formatter, x, fill: &str| square(f, (x, top), (16, 16), fill);
    (0..5).try_for_each(|step| swatch(f, MARGIN + 16 * step, &shade(step as f64 / 4.0)))?;
    caption(f, 102, "posterior, 0 to 1")?;
    writeln!(
        f,
        r#"<rect x="226" y="{top}" width="24" height="16" rx="5" fill="none" stroke="{PATH}" stroke-width="2.5"/>"#
    )?;
    caption(f, 257, "best path")?;
    swatch(f, 338, "white")?;
    corner_flag(f, 354, top)?;
    caption(f, 360, "floor hit")?;
    swatch(f, 432, "white")?;
    cross(f, 440, top + 8)?;
    caption(f, 454, "pruned")?;
    swatch(f, 520, NOT_LIVE)?;
    caption(f, 542, "not live")
}

fn square(
    f: &mut Formatter,
    (x, y): (usize, usize),
    (width, height): (usize, usize),
    fill: &str,
) -> fmt::Result {
    writeln!(
        f,
        r##"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}" stroke="#cbd2d9"/>"##
    )
}

fn cross(f: &mut Formatter, x: usize, y: usize) -> fmt::Result {
    writeln!(
        f,
        r#"<path d="M{x} {y}m-5 -5l10 10m0 -10l-10 10" stroke="{FAINT}" stroke-width="1.5"/>"#
    )
}

fn corner_flag(f: &mut Formatter, right: usize, top: usize) -> fmt::Result {
    writeln!(f, r#"<path d="M{right} {top}h-10l10 10z" fill="{FLOOR}"/>"#)
}

/// From white at 0 to deep blue at 1.
fn shade(posterior: f64) -> String {
    let [r, g, b] =
        [24.0, 86.0, 160.0].map(|deep: f64| (255.0 + (deep - 255.0) * posterior).round() as u8);
    format!("#{r:02x}{g:02x}{b:02x}")
}

/// A generous guess, since the viewer chooses the font.
fn text_width(text: &str) -> usize {
    text.chars().map(|c| if c < '\u{1100}' { 10 } else { 15 }).sum()
}

/// Text that stays text in XML. Characters that XML cannot hold are spelt as escapes.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => write!(f, "{}", c.escape_default()),
            _ => write!(f, "{c}"),
        })
    }
}
