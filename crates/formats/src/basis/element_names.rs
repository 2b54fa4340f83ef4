//! The English names of the elements, which GAMESS-US basis files use.

use xc_integrate_core::element::Element;

/// By atomic number, with other spellings after a slash.
const NAMES: &str = "hydrogen helium lithium beryllium boron carbon nitrogen oxygen fluorine neon sodium magnesium \
    aluminium/aluminum silicon phosphorus/phosphorous sulfur/sulphur chlorine argon potassium calcium scandium \
    titanium vanadium chromium manganese iron cobalt nickel copper zinc gallium germanium arsenic selenium \
    bromine krypton rubidium strontium yttrium zirconium niobium molybdenum technetium ruthenium rhodium \
    palladium silver cadmium indium tin antimony tellurium iodine xenon caesium/cesium barium lanthanum cerium \
    praseodymium neodymium promethium samarium europium gadolinium terbium dysprosium holmium erbium thulium \
    ytterbium lutetium hafnium tantalum tungsten rhenium osmium iridium platinum gold mercury thallium lead \
    bismuth polonium astatine radon francium radium actinium thorium protactinium uranium neptunium plutonium \
    americium curium berkelium californium einsteinium fermium mendelevium nobelium lawrencium rutherfordium \
    dubnium seaborgium bohrium hassium meitnerium darmstadtium roentgenium copernicium nihonium flerovium \
    moscovium livermorium tennessine oganesson";

/// The element with this name or symbol, in any case.
pub fn named_element(word: &str) -> Option<Element> {
    let is_named = |spellings: &str| spellings.split('/').any(|name| name.eq_ignore_ascii_case(word));
    Element::from_symbol(word)
        .or_else(|| Element::from_atomic_number(NAMES.split(' ').position(is_named)? + 1))
}
