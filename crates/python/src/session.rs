//! One job of a scene, which runs on threads of its own while Python stays free.

use crate::array::Array;
use crate::errors::to_exception;
use crate::events::EventQueue;
use crate::picture;
use kinora::base::Cancel;
use kinora::cli::Request;
use kinora::film::Target;
use kinora::rayon::ThreadPool;
use kinora::{Engine, Error, Job, Setup, threads};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// How often the calling thread looks for Ctrl-C and passes on events.
const POLL: Duration = Duration::from_millis(50);

/// A loaded scene and its job. Nothing but `close` may be called after an exception.
#[pyclass(frozen, module = "kinora._kinora")]
pub(crate) struct Session {
    worker: Worker,
    /// Closing takes it away.
    loaded: Mutex<Option<Loaded>>,
    #[pyo3(get)]
    size: (u32, u32),
    #[pyo3(get)]
    frame_rate: f64,
    /// The length of the whole film in seconds, or none for a still.
    #[pyo3(get)]
    duration: Option<f64>,
    /// The number of frames in the job.
    #[pyo3(get)]
    frame_count: usize,
}

struct Loaded {
    request: Request,
    engine: Engine,
    job: Job,
}

struct Worker {
    /// A pool that outlived the session would have no threads in a process that `multiprocessing` forks.
    pool: ThreadPool,
    cancel: Cancel,
    events: Arc<EventQueue>,
    listener: Py<PyAny>,
}

impl Worker {
    /// Does work in the pool, without the GIL. An exception from a signal handler or the listener cancels it.
    fn run<T: Send>(&self, py: Python, work: impl FnOnce() -> kinora::Result<T> + Send) -> PyResult<T> {
        let poll = |py: Python| py.check_signals().and_then(|()| self.events.deliver(self.listener.bind(py)));
        let (mut result, mut polled) = (Err(Error::Cancelled), Ok(()));
        py.detach(|| {
            // The sender is dropped when the work ends, even by a panic.
            let (sender, receiver) = mpsc::channel::<()>();
            self.pool.in_place_scope(|scope| {
                scope.spawn(|_| {
                    result = work();
                    drop(sender);
                });
                while polled.is_ok() && receiver.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                    polled = Python::attach(poll);
                }
                if polled.is_err() {
                    self.cancel.set();
                }
            });
        });
        polled.and_then(|()| poll(py))?;
        result.map_err(|error| to_exception(py, error))
    }
}

impl Session {
    fn run<T: Send>(&self, py: Python, work: impl FnOnce(&mut Loaded) -> kinora::Result<T> + Send) -> PyResult<T> {
        self.worker.run(py, || match &mut *self.loaded.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(loaded) => work(loaded),
            None => Err(Error::Refused("the session is closed".into())),
        })
    }
}

#[pymethods]
impl Session {
    /// `arguments` are those of `kinora render`, and `text` stands in for the scene's file. In a `dry_run`, the scene
    /// writes no files of its own.
    #[new]
    fn new(
        py: Python,
        arguments: Vec<OsString>,
        text: Option<String>,
        arrays: BTreeMap<String, Py<Array>>,
        dry_run: bool,
        listener: Py<PyAny>,
    ) -> PyResult<Self> {
        let mut request = Request::parse(arguments).map_err(|error| to_exception(py, error))?;
        let pool = threads::pool(request.threads())?;
        let worker = Worker { pool, cancel: Cancel::default(), events: Arc::default(), listener };
        let events = worker.events.clone();
        let setup = Setup {
            text: text.map(String::into_bytes),
            arrays: arrays.into_iter().map(|(name, array)| (name, array.get().0.clone())).collect(),
            dry_run,
            cancel: worker.cancel.clone(),
            sink: Arc::new(move |message| events.push_message(message)),
            ..Setup::default()
        };
        let (engine, job) = worker.run(py, || request.start(setup))?;
        Ok(Self {
            worker,
            size: (engine.options.width, engine.options.height),
            frame_rate: job.timeline.frame_rate,
            duration: job.timeline.is_animated().then(|| job.timeline.seconds()),
            frame_count: job.frames.len(),
            loaded: Mutex::new(Some(Loaded { request, engine, job })),
        })
    }

    /// Renders the job to its outputs. Returns their files, and the numbers of frames that were rendered and reused.
    fn render(&self, py: Python) -> PyResult<(Vec<PathBuf>, usize, usize)> {
        self.run(py, |Loaded { request, engine, job }| {
            let summary = request.run(engine, job, &|event| self.worker.events.observe(event))?;
            let files = match &job.output.target {
                Target::Files(names) => job.frames.iter().map(|&number| names.of(number)).collect(),
                Target::Movie(movie) if !job.output.is_shard => vec![movie.path.clone()],
                _ => Vec::new(),
            };
            self.worker.events.mark_done(job.frames.len());
            Ok((files, summary.rendered, summary.reused))
        })
    }

    /// Renders the job's frame of this index into memory. Ask for them in order.
    fn picture<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Bound<'py, PyByteArray>> {
        let bytes = self.run(py, |Loaded { engine, job, .. }| {
            let number = *job.frames.get(index).ok_or_else(|| Error::Refused("there is no such frame".into()))?;
            let picture = engine.job_picture(job, number, &|event| self.worker.events.observe(event))?;
            self.worker.events.mark_done(index + 1);
            Ok(picture::to_bytes(&picture, &job.output.format))
        })?;
        Ok(PyByteArray::new(py, &bytes))
    }

    /// Evaluates the job's frames without rendering them.
    fn check(&self, py: Python) -> PyResult<()> {
        self.run(py, |Loaded { engine, job, .. }| {
            let mut done = 0;
            engine.evaluate(job, |_, _| {
                done += 1;
                self.worker.events.mark_done(done);
            })?;
            engine.soundtrack(&job.timeline, |_| {}).map(drop)
        })
    }

    /// Frees the scene. That takes the pool's deep stack if the scene is deeply nested.
    fn close(&self, py: Python) {
        let free = || *self.loaded.lock().unwrap_or_else(PoisonError::into_inner) = None;
        py.detach(|| self.worker.pool.install(free));
    }
}
