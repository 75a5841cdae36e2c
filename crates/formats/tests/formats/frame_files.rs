//! PropBank frame files.

use birole_record::{Alias, NumberedRole, Roleset};
use flate2::{Compression, write::GzEncoder};

use super::*;

fn read_frame_files(path: &std::path::Path) -> Result<birole_record::Lexicon, Error> {
    birole_formats::read_frame_files(path, &|fault| panic!("{fault}"))
}

const NOD: &str = r#"<!DOCTYPE frameset SYSTEM "frameset.dtd">
<frameset><predicate lemma="nod">
  <roleset id="nod_off.02" name=" doze  &amp; sleep">
    <aliases><alias pos="v"> Nod off</alias><alias pos="n"/></aliases>
    <roles><role descr="sleeper" f="pag" n="0"/><role descr="where" f="loc" n="m"/></roles>
  </roleset>
  <roleset id="nod.01" name="move the head"/>
</predicate></frameset>"#;

#[test]
fn a_folder_and_its_archive_give_the_same_rolesets() {
    let folder = Folder::new();
    folder.file("nod.xml", NOD);
    folder.file("._nod.xml", b"\0\xff");
    folder.file("frameset.dtd", "<!ELEMENT frameset ANY>");
    let rolesets: Vec<Roleset> = read_frame_files(folder.0.path()).unwrap().into();
    let nod_off = Roleset {
        id: "nod_off.02".into(),
        meaning: "doze & sleep".into(),
        aliases: vec![Alias { lemma: "nod_off".into(), pos: 'v' }],
        roles: vec![NumberedRole { number: 0, function: "PAG".into(), meaning: "sleeper".into() }],
    };
    assert_eq!((rolesets[0].id.as_str(), &rolesets[1..]), ("nod.01", &[nod_off][..]));

    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    archive.append_dir_all("frames", folder.0.path()).unwrap();
    let bytes = archive.into_inner().unwrap().finish().unwrap();
    assert_eq!(Vec::from(read_frame_files(&folder.file("a.tar.gz", &bytes)).unwrap()), rolesets);
    assert!(matches!(read_frame_files(&folder.file("cut.tar.gz", &bytes[..bytes.len() / 2])), Err(Error::Io { .. })));
}

#[test]
fn no_rolesets_and_broken_xml_are_refused() {
    let folder = Folder::new();
    assert!(read_frame_files(folder.0.path()).unwrap_err().to_string().contains("holds no roleset"));
    folder.file("nod.xml", NOD.replace("</roles>", "</rolls>"));
    assert!(read_frame_files(folder.0.path()).unwrap_err().to_string().contains("nod.xml:5: "));
}

#[test]
fn one_ill_formed_file_among_others_is_a_warning() {
    let (folder, warnings) = (Folder::new(), std::cell::RefCell::new(String::new()));
    folder.file("bad.xml", NOD.replace("</roles>", "</rolls>"));
    folder.file("nod.xml", NOD);
    let lexicon =
        birole_formats::read_frame_files(folder.0.path(), &|fault| *warnings.borrow_mut() += &fault.to_string());
    assert!(lexicon.unwrap().get("nod.01").is_some() && warnings.borrow().contains("bad.xml:5: "));
}
