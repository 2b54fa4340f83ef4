//! The charts, as SVG. They hold only numbers and letters: the page's legends give the names.

mod cascade;
mod stages;

pub use cascade::{cascade, navigation};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
pub use stages::{roofline, stage_times};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

const FONT: (&str, i32) = ("sans-serif", 15);
const GRID: RGBColor = RGBColor(228, 228, 228);
const GREY: RGBColor = RGBColor(110, 110, 110);

/// Okabe and Ito's colours, which colour-blind readers can tell apart, then paler ones.
pub fn colour(index: usize) -> RGBColor {
    const COLOURS: [u32; 8] =
        [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x666666, 0xb8a800];
    let [_, red, green, blue] = COLOURS[index % COLOURS.len()].to_be_bytes();
    let paler =
        |channel: u8| 255 - (f64::from(255 - channel) * 0.7f64.powi((index / COLOURS.len()) as i32)) as u8;
    RGBColor(paler(red), paler(green), paler(blue))
}

fn svg(size: (u32, u32), draw: impl FnOnce(&Area) -> Drawn) -> String {
    let mut text = String::new();
    draw(&SVGBackend::with_string(&mut text, size).into_drawing_area()).expect("a string takes any drawing");
    text
}

fn label(colour: &RGBColor, horizontal: HPos) -> TextStyle<'_> {
    TextStyle::from(FONT).color(colour).pos(Pos::new(horizontal, VPos::Center))
}
