//! Which parts of a scene's text can depend on the clock, and which statements a part needs.
//!
//! The graph is made from the tokens alone, so it covers branches that a frame does not take. It ignores the order of
//! statements, and errs only by finding a dependence that is not there. That costs time and never changes a result.

mod scan;

use crate::source::{SourceMap, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

/// The number that stands for all of a scene's cameras, where a statement's first token is asked for.
pub const CAMERAS: u32 = u32::MAX;

/// Something that has a value, or that may or may not be run. Numbers are those of tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Node {
    Clock,
    /// The key track that starts here.
    Keys(u32),
    /// The state of all random streams.
    Random,
    /// What every statement depends on: which files are included, what the scene writes, and its settings.
    Environment,
    /// The values of `#default`, `#version` and `global_settings`, which reach patterns and functions unnamed.
    Settings,
    /// Text that is included in the middle of a statement, and so may mention anything.
    Unknown,
    /// The statement, block, call or argument that starts here.
    Text(u32),
    /// Whether, and how often, the body of the conditional or loop that starts here is run.
    Condition(u32),
    Global(Symbol),
    /// A macro's parameter or local variable.
    Local(Symbol, Symbol),
    /// The locals of this name in all macros, which the macros that they call can see.
    Outer(Symbol),
    /// A macro's text.
    Body(Symbol),
    /// Whether, and how often, a macro is called.
    Called(Symbol),
    /// What a macro is given at a position.
    Argument(Symbol, usize),
    /// What a macro assigns to the variable that it is given at a position.
    Assigned(Symbol, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Edge {
    /// The value of one node depends on that of the other.
    Value,
    /// One node is reached only by running the other.
    Context,
}

/// The dependence graph of all the text in a [`SourceMap`].
#[derive(Default)]
pub struct Graph {
    edges: FxHashMap<Node, FxHashSet<(Node, Edge)>>,
    /// The node of each statement outside all blocks and macros, and the token after it.
    statements: FxHashMap<u32, (Node, u32)>,
    /// The last argument of each call of a function on time, and the macro that the call lies in.
    last_arguments: FxHashMap<u32, (Node, Option<Symbol>)>,
    /// Brackets and directives do not nest somewhere, or variables are named by strings, so nothing can be ruled out.
    is_opaque: bool,
    /// The number of tokens that it was made from.
    token_count: usize,
}

/// The statements that some blocks and calls need.
#[derive(Default)]
pub struct Slice {
    /// The token after each statement that can be left out.
    skips: FxHashMap<u32, u32>,
    /// The first tokens of the blocks and calls that it was made for.
    starts: FxHashSet<u32>,
    /// The nodes whose values matter, or `None` if any may.
    used: Option<FxHashSet<Node>>,
}

impl Graph {
    /// Whether the source map has gained no text since this was made.
    pub fn is_current(&self, sources: &SourceMap) -> bool {
        self.token_count == sources.tokens.len()
    }

    /// Returns the nodes that `roots` lead to, by the edges from each that `follows` accepts.
    fn closure(&self, roots: impl IntoIterator<Item = Node>, follows: impl Fn(Node, Edge) -> bool) -> FxHashSet<Node> {
        let mut reached = FxHashSet::from_iter(roots);
        let mut waiting = Vec::from_iter(reached.iter().copied());
        while let Some(node) = waiting.pop() {
            for &(next, edge) in self.edges.get(&node).into_iter().flatten() {
                if follows(node, edge) && reached.insert(next) {
                    waiting.push(next);
                }
            }
        }
        reached
    }

    fn inputs(&self, roots: impl IntoIterator<Item = Node>) -> FxHashSet<Node> {
        self.closure(roots, |_, edge| edge == Edge::Value)
    }

    /// Whether a block can differ at another time, or a function on time reads a variable that can.
    ///
    /// A track that a figure keeps whole is the same at all times, so only those in `sampled_keys` count.
    pub fn varies(&self, start: u32, sampled_keys: &FxHashSet<u32>) -> bool {
        let roots = match self.last_arguments.get(&start) {
            Some(&(argument, within)) => self.variables_read(argument, within),
            None => vec![Node::Text(start)],
        };
        let is_time = |node: &Node| match node {
            Node::Keys(from) => sampled_keys.contains(from),
            _ => matches!(node, Node::Clock | Node::Unknown),
        };
        self.is_opaque
            || !self.edges.contains_key(&Node::Text(start))
            || self.inputs(roots.into_iter().chain([Node::Environment])).iter().any(is_time)
    }

    /// Returns the variables that an expression reads, itself or through macros, which reading it again does not set
    /// again.
    fn variables_read(&self, expression: Node, within: Option<Symbol>) -> Vec<Node> {
        let is_text = |node, edge| edge == Edge::Value && matches!(node, Node::Text(_) | Node::Body(_));
        let is_variable = |node: &Node| match *node {
            Node::Local(owner, _) => Some(owner) == within,
            _ => matches!(node, Node::Global(_) | Node::Outer(_) | Node::Random | Node::Unknown),
        };
        self.closure([expression], is_text).into_iter().filter(is_variable).collect()
    }

    /// Returns what is needed to evaluate the blocks and calls that start at these tokens.
    pub fn slice(&self, starts: &FxHashSet<u32>) -> Slice {
        let root = |start: &u32| self.last_arguments.get(start).map_or(Node::Text(*start), |&(argument, _)| argument);
        let roots = || starts.iter().map(root).chain([Node::Environment]);
        // A macro that nothing calls needs nothing, whatever it would include or write.
        let is_dead = |node| matches!(node, Node::Body(name) if !self.edges.contains_key(&Node::Called(name)));
        let needed = self.closure(roots(), |node, _| !is_dead(node));
        if self.is_opaque || needed.contains(&Node::Unknown) || roots().any(|root| !self.edges.contains_key(&root)) {
            return Slice { starts: starts.clone(), ..Slice::default() };
        }
        let conditions = needed.iter().copied().filter(|node| matches!(node, Node::Condition(_) | Node::Called(_)));
        let unneeded = self.statements.iter().filter(|(_, (node, _))| !needed.contains(node));
        Slice {
            skips: unneeded.map(|(&start, &(_, end))| (start, end)).collect(),
            starts: starts.clone(),
            used: Some(self.inputs(roots().chain(conditions))),
        }
    }
}

impl Slice {
    /// Returns the token after the statement that starts here, if it can be left out.
    pub fn skip(&self, start: u32) -> Option<u32> {
        self.skips.get(&start).copied()
    }

    /// Whether it has all that the block or call that starts here needs.
    pub fn serves(&self, start: u32) -> bool {
        self.starts.contains(&start)
    }

    /// Whether the result of the call that starts here matters.
    pub fn uses(&self, call: u32) -> bool {
        self.used.as_ref().is_none_or(|used| used.contains(&Node::Text(call)))
    }
}

/// Whether the word is a function that works out its last argument at another time.
pub fn shifts_time(word: &str) -> bool {
    matches!(word, "lag" | "hold" | "loop" | "stagger")
}
