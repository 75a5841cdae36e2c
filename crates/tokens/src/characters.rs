//! The classes of character, and the look-alike forms, that every rule in this crate agrees on.

/// Whether it is a Chinese character.
pub fn is_han(c: char) -> bool {
    matches!(c, '々' | '〇' | '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}')
        || matches!(c, '\u{20000}'..='\u{3FFFF}')
}

/// Whether it always parts two tokens: white space, a control character or the zero-width space.
pub fn is_separator(c: char) -> bool {
    c.is_whitespace() || c.is_control() || c == '\u{200B}'
}

/// Whether it takes no room on the page (Unicode's `Default_Ignorable_Code_Point`).
pub fn is_invisible(c: char) -> bool {
    matches!(c,
        '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}'..='\u{1160}' | '\u{17B4}'..='\u{17B5}' | '\u{180B}'..='\u{180F}'
        | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{3164}'
        | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{FFA0}' | '\u{FFF0}'..='\u{FFF8}' | '\u{1BCA0}'..='\u{1BCA3}'
        | '\u{1D173}'..='\u{1D17A}' | '\u{E0000}'..='\u{E0FFF}')
}

/// The usual width of a character: ASCII for full-width forms, and full width for Chinese punctuation.
pub fn usual_width(c: char) -> char {
    const FULL_WIDTH_OFFSET: u32 = 'Ａ' as u32 - 'A' as u32;
    match c {
        '！'..='～' => char::from((u32::from(c) - FULL_WIDTH_OFFSET) as u8),
        '｡' => '。',
        '､' => '、',
        '｢' => '「',
        '｣' => '」',
        _ => c,
    }
}

/// The ASCII form of a quotation mark or apostrophe.
pub fn straight(c: char) -> char {
    match c {
        '“' | '”' | '„' | '「' | '」' => '"',
        '‘' | '’' | 'ʼ' | '『' | '』' => '\'',
        _ => c,
    }
}

/// One form for all the characters that are cut alike.
pub fn fold(c: char) -> char {
    match straight(usual_width(c)) {
        '‐' | '‑' => '-',
        '‧' | '・' | '･' | '•' => '·',
        '`' | '´' => '\'',
        other => other,
    }
}
