//! Writes out the loops over a register tile, since an array that a loop indexes may end up in memory.

/// Replaces each loop `for (var i = 0u; i < COUNT; i++) { // unrolled`, whose closing brace is indented as it is,
/// by a copy of its body for each `i`. `counts` has the value of each `COUNT`.
pub fn unroll(source: &str, counts: &[(&str, usize)]) -> String {
    let (mut text, mut lines) = (String::new(), source.split_inclusive('\n'));
    while let Some(line) = lines.next() {
        let Some((indent, head)) = line.split_once("for (var ").filter(|_| line.contains("// unrolled"))
        else {
            text += line;
            continue;
        };
        let (index, _) = head.split_once(' ').expect("a loop names its index");
        let count = counts.iter().find(|(name, _)| head.contains(&format!("< {name};")));
        let body: String =
            lines.by_ref().take_while(|line| !line.starts_with(&format!("{indent}}}"))).collect();
        let body = unroll(&body, counts);
        for value in 0..count.expect("the host knows the count of an unrolled loop").1 {
            text += &format!("{indent}{{ const {index} = {value}u;\n{body}{indent}}}\n");
        }
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_marked_loops_are_written_out() {
        let source = "for (var a = 0u; a < N; a++) {\n  for (var b = 0u; b < N; b++) { // unrolled\n    f(b);\n  }\n}\n";
        let copy = |b| format!("  {{ const b = {b}u;\n    f(b);\n  }}\n");
        let expected = format!("for (var a = 0u; a < N; a++) {{\n{}{}}}\n", copy(0), copy(1));
        assert_eq!(super::unroll(source, &[("N", 2)]), expected);
    }
}
