//! Reads tensors from a safetensors file on demand. The embedding table is most of it, and a run needs few of its rows.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use safetensors::{Dtype, tensor::Metadata};

use crate::Error;

const FLOAT: usize = size_of::<f32>();
/// The format's own limit.
const MAX_HEADER: u64 = 100_000_000;

pub(crate) struct Weights {
    path: PathBuf,
    file: Mutex<File>,
    metadata: Metadata,
    data_start: u64,
}

impl Weights {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let unreadable = |error| Error::file(path, error);
        let mut file = File::open(path).map_err(unreadable)?;
        let mut header_length = [0; 8];
        file.read_exact(&mut header_length).map_err(unreadable)?;
        let header_length = u64::from_le_bytes(header_length).min(MAX_HEADER);
        let metadata: Metadata = serde_json::from_reader(std::io::BufReader::new((&file).take(header_length)))
            .map_err(|error| Error::file(path, format!("not a safetensors file ({error})")))?;
        let data_start = 8 + header_length;
        let found = file.metadata().map_err(unreadable)?.len();
        let expected = data_start.saturating_add(metadata.data_len() as u64);
        if found != expected {
            return Err(Error::file(path, format!("cut off or damaged: it has {found} bytes of {expected}")));
        }
        Ok(Self { path: path.into(), file: Mutex::new(file), metadata, data_start })
    }

    /// Where a tensor of this shape starts in the file.
    pub(crate) fn locate(&self, name: &str, shape: &[usize]) -> Result<u64, Error> {
        // The published file has the prefix; one saved without its language-model head does not.
        let info = self.metadata.info(&format!("roberta.{name}")).or_else(|| self.metadata.info(name));
        let info = info.ok_or_else(|| Error::file(&self.path, format!("it has no tensor {name}")))?;
        if info.dtype != Dtype::F32 || info.shape != shape {
            let problem = format!("{name} is {:?} {:?}, not F32 {shape:?}", info.dtype, info.shape);
            return Err(Error::file(&self.path, problem));
        }
        Ok(self.data_start + info.data_offsets.0 as u64)
    }

    /// `count` values, from `skip` values into the tensor that starts at `start`.
    pub(crate) fn read(&self, start: u64, skip: usize, count: usize) -> Result<Vec<f32>, Error> {
        let mut values = vec![0.0; count];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let read = file.seek(SeekFrom::Start(start + (skip * FLOAT) as u64));
        let read = read.and_then(|_| file.read_exact(bytemuck::cast_slice_mut(&mut values)));
        read.map(|()| values).map_err(|error| Error::file(&self.path, error))
    }
}

const _: () = assert!(cfg!(target_endian = "little"), "the file's numbers are read as they lie");
