//! Writes the joint programs that the decoder solves, so that a general solver can be given the same.

use std::{
    fs::{self, File},
    io::Write,
    path::Path,
    time::Duration,
};

use birole_decode::{LinearProgram, Solution};

use crate::Error;

/// The longest part of a record's id that a file's name holds.
const ID_CHARS: usize = 60;

/// The program in lp_solve's format, under a comment with what the decoder made of it.
pub(super) fn text(program: &LinearProgram, solution: &Solution, time: Duration) -> String {
    let (objective, exact, seconds) = (solution.objective, solution.exact, time.as_secs_f64());
    format!("/* objective: {objective:.9}, exact: {exact}, seconds: {seconds:.9} */\n{program}")
}

/// Makes the folder, which may hold no programs of another run.
pub(crate) fn prepare(folder: &Path) -> Result<(), Error> {
    let mut files = fs::create_dir_all(folder).and_then(|()| fs::read_dir(folder)).map_err(Error::io(folder))?;
    if files.any(|file| file.is_ok_and(|file| file.path().extension() == Some("lp".as_ref()))) {
        return Err(Error::io(folder)(std::io::Error::other("it already holds .lp files; name an empty folder")));
    }
    Ok(())
}

/// Writes `ID-N.lp` for the record's Nth program. Records that share an id go on counting.
pub(crate) fn write(folder: &Path, id: &str, programs: &[String]) -> Result<(), Error> {
    let id: String = id.chars().take(ID_CHARS).map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
    let mut paths = (0..).map(|nth| folder.join(format!("{id}-{nth}.lp"))).filter(|path| !path.exists());
    programs.iter().zip(&mut paths).try_for_each(|(program, path)| {
        File::create_new(&path).and_then(|mut file| file.write_all(program.as_bytes())).map_err(Error::io(&path))
    })
}
