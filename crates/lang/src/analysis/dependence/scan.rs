//! Makes the dependence graph in one pass over the tokens.

use super::{CAMERAS, Edge, Graph, Node};
use crate::source::{Directive, Keyword, SourceMap, Symbol, Token};
use rustc_hash::{FxHashMap, FxHashSet};

/// A stretch of text that has begun and not ended.
struct Region {
    kind: Kind,
    start: u32,
    /// What the names in it are mentioned by. `None` outside all statements.
    text: Option<Node>,
    /// What decides whether it is run.
    condition: Option<Node>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A declaration ends at a `;`, after a block or string, or at the next statement.
    Declaration,
    /// A directive that ends with its one operand.
    Directive,
    /// A bracketed region ends at this closing bracket.
    Bracket(Token),
    /// The parentheses after this name.
    Call(Symbol),
    /// The argument at a position of such a call.
    Argument(Symbol, usize),
    /// A conditional, a loop or a macro, which ends at its `#end`.
    Construct(Directive),
}

struct Macro {
    name: Symbol,
    /// The parameters, and then the other locals so far.
    locals: Vec<Symbol>,
    parameter_count: usize,
}

struct Scanner<'a> {
    sources: &'a SourceMap,
    graph: Graph,
    regions: Vec<Region>,
    macros: Vec<Macro>,
    /// The numbers of parameters and of arguments that each name has been seen with.
    arities: FxHashMap<Symbol, FxHashSet<usize>>,
}

impl Graph {
    /// Scans every file in the source map.
    pub fn of(sources: &SourceMap) -> Self {
        let graph = Self { token_count: sources.tokens.len(), ..Self::default() };
        let mut scanner =
            Scanner { sources, graph, regions: Vec::new(), macros: Vec::new(), arities: FxHashMap::default() };
        scanner.graph.edges.extend([Node::Environment, Node::Text(CAMERAS)].map(|node| (node, FxHashSet::default())));
        for at in sources.newest_tokens().flatten() {
            scanner.read(at);
        }
        // Commas are optional, so where the counts disagree any argument may be for any parameter.
        for (name, arities) in std::mem::take(&mut scanner.arities).into_iter().filter(|(_, all)| all.len() > 1) {
            for position in 1..arities.into_iter().max().unwrap_or(0) {
                for node in [Node::Argument, Node::Assigned] {
                    scanner.link(node(name, 0), Edge::Value, node(name, position));
                    scanner.link(node(name, position), Edge::Value, node(name, 0));
                }
            }
        }
        scanner.graph
    }
}

/// Whether a condition in parentheses follows the directive.
fn has_head(directive: Directive) -> bool {
    use Directive::*;
    matches!(directive, If | Ifdef | Ifndef | Elseif | Switch | Case | Range | While | For)
}

impl Scanner<'_> {
    fn token(&self, at: u32, offset: i32) -> Token {
        self.sources.token(at.wrapping_add_signed(offset))
    }

    fn kind(&self) -> Option<Kind> {
        self.regions.last().map(|region| region.kind)
    }

    fn text(&self) -> Option<Node> {
        self.regions.last()?.text
    }

    fn condition(&self) -> Option<Node> {
        self.regions.last()?.condition
    }

    fn link(&mut self, from: impl Into<Option<Node>>, edge: Edge, to: impl Into<Option<Node>>) {
        if let Some(from) = from.into() {
            self.graph.edges.entry(from).or_default().extend(to.into().map(|to| (to, edge)));
        }
    }

    /// Makes a node depend on whether, and how often, the present text is run.
    fn link_conditions(&mut self, node: Node) {
        self.link(node, Edge::Value, self.condition());
        self.link(node, Edge::Value, self.macros.last().map(|owner| Node::Called(owner.name)));
    }

    /// Notes that the present text changes what later text starts from.
    fn change_settings(&mut self) {
        self.link(Node::Environment, Edge::Context, self.text());
        self.link(Node::Settings, Edge::Value, self.text());
        self.link_conditions(Node::Settings);
    }

    /// Opens a region that has a node of its own.
    fn open(&mut self, kind: Kind, start: u32) -> Node {
        let (node, outer, condition) = (Node::Text(start), self.text(), self.condition());
        self.link(outer, Edge::Value, node);
        self.link(node, Edge::Context, outer);
        self.link(node, Edge::Context, condition);
        self.regions.push(Region { kind, start, text: Some(node), condition });
        node
    }

    fn open_bracket(&mut self, closer: Token, start: u32, has_node: bool) {
        if has_node || self.text().is_none() {
            self.open(Kind::Bracket(closer), start);
        } else {
            self.regions.push(Region {
                kind: Kind::Bracket(closer),
                start,
                text: self.text(),
                condition: self.condition(),
            });
        }
    }

    /// Ends the innermost region. `end` is the token after it.
    fn close(&mut self, end: u32) {
        if let Some(Region { kind, start, text, condition }) = self.regions.pop()
            && self.text().is_none()
            && kind != Kind::Construct(Directive::Macro)
            && let Some(node) = text.or(condition)
        {
            self.graph.statements.insert(start, (node, end));
        }
    }

    /// Ends a declaration or directive that has no `;`.
    fn end_statement(&mut self, end: u32) {
        if matches!(self.kind(), Some(Kind::Declaration | Kind::Directive)) {
            self.close(end);
        }
    }

    /// Ends a directive whose operand ends at `at`.
    fn end_operand(&mut self, at: u32) {
        let goes_on = matches!(self.token(at, 1), Token::OpenParen | Token::OpenBracket | Token::Dot);
        if self.kind() == Some(Kind::Directive) && !goes_on {
            self.close(at + 1);
        }
    }

    fn read(&mut self, at: u32) {
        match self.token(at, 0) {
            Token::Directive(directive, _) => self.directive(directive, at),
            Token::Word(name) => self.word(name, at),
            Token::Keyword(keyword) => self.keyword(keyword, at),
            Token::OpenParen => match self.token(at, -1) {
                Token::Word(name) => self.call(name, at),
                Token::Directive(directive, _) if has_head(directive) => {
                    self.link(self.condition(), Edge::Value, Node::Text(at));
                    self.open_bracket(Token::CloseParen, at, true);
                }
                _ => self.open_bracket(Token::CloseParen, at, false),
            },
            Token::OpenBracket => self.open_bracket(Token::CloseBracket, at, false),
            // A block of kinora's own, such as `drawing`, may be asked about.
            Token::OpenBrace => match self.token(at, -1) {
                Token::Word(_) => self.open_bracket(Token::CloseBrace, at - 1, true),
                Token::Keyword(keyword) => {
                    self.open_bracket(Token::CloseBrace, at - 1, false);
                    if keyword == Keyword::GlobalSettings {
                        self.change_settings();
                    } else if keyword == Keyword::Camera {
                        self.link(Node::Text(CAMERAS), Edge::Value, self.text());
                        self.link_conditions(Node::Text(CAMERAS));
                    }
                }
                _ => self.open_bracket(Token::CloseBrace, at, false),
            },
            closer @ (Token::CloseParen | Token::CloseBracket | Token::CloseBrace) => self.close_bracket(closer, at),
            Token::Comma => {
                // The commas of a vector part no arguments.
                if let Some(Kind::Argument(name, position)) = self.kind()
                    && !self.is_in_vector(at)
                {
                    self.close(at);
                    self.argument(name, position + 1, at);
                }
            }
            // The note of a deprecated name is not its value.
            Token::Text(_) if matches!(self.token(at, -1), Token::Keyword(Keyword::Deprecated | Keyword::Once)) => {}
            Token::Semicolon | Token::Text(_) => self.end_statement(at + 1),
            Token::EndOfFile => {
                self.end_statement(at);
                self.graph.is_opaque |= !self.regions.is_empty();
                self.regions.clear();
                self.macros.clear();
            }
            _ => {}
        }
    }

    /// Whether the argument that is being read has opened a `<` and not closed it.
    fn is_in_vector(&self, comma: u32) -> bool {
        let (mut brackets, mut vectors) = (0, 0);
        for at in self.regions.last().map_or(comma, |argument| argument.start + 1)..comma {
            match self.token(at, 0) {
                Token::OpenParen | Token::OpenBracket | Token::OpenBrace => brackets += 1,
                Token::CloseParen | Token::CloseBracket | Token::CloseBrace => brackets -= 1,
                // After an operand, `<` compares.
                Token::Less if brackets == 0 => {
                    let before = self.token(at, -1);
                    vectors += i32::from(!matches!(before, Token::Word(_) | Token::Number(_) | Token::CloseParen));
                }
                Token::Greater if brackets == 0 && vectors > 0 => vectors -= 1,
                _ => {}
            }
        }
        vectors > 0
    }

    fn close_bracket(&mut self, closer: Token, at: u32) {
        self.end_statement(at);
        if let (Some(Kind::Argument(name, last)), Some(argument)) = (self.kind(), self.text()) {
            self.arities.entry(name).or_default().insert(last + 1);
            self.close(at);
            if let Some(call) = self.regions.last().filter(|_| super::shifts_time(self.sources.name(name))) {
                self.graph.last_arguments.insert(call.start, (argument, self.macros.last().map(|owner| owner.name)));
            }
        }
        match self.kind() {
            Some(Kind::Call(_)) if closer == Token::CloseParen => self.close(at + 1),
            Some(Kind::Bracket(wanted)) if closer == wanted => self.close(at + 1),
            _ => self.graph.is_opaque = true,
        }
        // A texture may have more layers, and `{A, B} =` names what is declared.
        if closer == Token::CloseBrace && !matches!(self.token(at, 1), Token::Keyword(Keyword::Texture) | Token::Equal)
        {
            self.end_statement(at + 1);
        } else {
            self.end_operand(at);
        }
    }

    fn keyword(&mut self, keyword: Keyword, at: u32) {
        match keyword {
            Keyword::Clock | Keyword::FrameNumber => self.link(self.text(), Edge::Value, Node::Clock),
            Keyword::Rand | Keyword::Seed => {
                self.link(self.text(), Edge::Value, Node::Random);
                self.link_conditions(Node::Random);
                self.link(Node::Random, Edge::Context, self.text());
            }
            Keyword::Version | Keyword::Function | Keyword::Pigment | Keyword::Vturbulence => {
                self.link(self.text(), Edge::Value, Node::Settings)
            }
            Keyword::Trace => {
                if let Some((normal, text)) = self.last_variable(at + 1).zip(self.text()) {
                    self.assign(normal, text);
                }
            }
            // These end a `#fopen`.
            Keyword::Read | Keyword::Write | Keyword::Append => self.end_statement(at + 1),
            _ => {}
        }
    }

    /// Returns the last variable directly within the parentheses that open at `start`. `trace` puts its normal there.
    fn last_variable(&self, start: u32) -> Option<Symbol> {
        let (mut depth, mut last) = (0, None);
        for at in start.. {
            match self.token(at, 0) {
                Token::OpenParen | Token::OpenBracket => depth += 1,
                Token::CloseParen | Token::CloseBracket => depth -= 1,
                Token::Word(name) if depth == 1 && self.token(at, -1) != Token::Dot => last = Some(name),
                Token::Comma if depth == 1 => last = None,
                Token::EndOfFile => break,
                _ => {}
            }
            if depth <= 0 {
                break;
            }
        }
        last
    }

    fn word(&mut self, name: Symbol, at: u32) {
        let (text, next) = (self.text(), self.token(at, 1));
        match (name, &**self.sources.name(name), next) {
            (Symbol::FROM, _, Token::OpenParen) => self.link(text, Edge::Value, Node::Keys(at)),
            // These read the clock without naming it.
            (_, "walk" | "extrude", Token::OpenBrace) => self.link(text, Edge::Value, Node::Clock),
            (_, "project", Token::OpenParen) => self.link(text, Edge::Value, Node::Text(CAMERAS)),
            (Symbol::GLOBAL | Symbol::LOCAL, _, Token::Dot | Token::OpenBracket) => self.graph.is_opaque = true,
            _ => {}
        }
        if next != Token::OpenParen {
            self.mention(name);
            // A macro can assign to an argument that is only a variable.
            let is_operator =
                |token| matches!(token, Token::Plus | Token::Minus | Token::Star | Token::Slash | Token::Less);
            if let Some(Kind::Argument(callee, position)) = self.kind()
                && !is_operator(self.token(at, -1))
                && (!is_operator(next) || next == Token::Less)
            {
                self.assign(name, Node::Assigned(callee, position));
            }
            self.end_operand(at);
        }
    }

    fn mention(&mut self, name: Symbol) {
        let binding = self
            .macros
            .last()
            .map(|owner| self.local(name).map_or(Node::Outer(name), |_| Node::Local(owner.name, name)));
        self.link(self.text(), Edge::Value, binding);
        self.link(self.text(), Edge::Value, Node::Global(name));
    }

    /// Returns the macro being read, and the position of `name` among its locals.
    fn local(&self, name: Symbol) -> Option<(&Macro, usize)> {
        let owner = self.macros.last()?;
        Some((owner, owner.locals.iter().position(|&local| local == name)?))
    }

    fn add_local(&mut self, name: Symbol) {
        if let Some(owner) = self.macros.last_mut().filter(|owner| !owner.locals.contains(&name)) {
            owner.locals.push(name);
            let local = Node::Local(owner.name, name);
            self.link(Node::Outer(name), Edge::Value, local);
        }
    }

    /// Notes that `name` is set from `source`, here.
    fn assign(&mut self, name: Symbol, source: Node) {
        let targets = match self.local(name) {
            Some((owner, position)) => [
                Some(Node::Local(owner.name, name)),
                (position < owner.parameter_count).then_some(Node::Assigned(owner.name, position)),
            ],
            None => [Some(Node::Global(name)), None],
        };
        for target in targets.into_iter().flatten() {
            self.link(target, Edge::Value, source);
            match (target, source, self.condition()) {
                // The macro that is called has the conditions, if it assigns anything.
                (_, Node::Assigned(..), _) => {}
                // A macro's locals are new in each call, however often it is called.
                (Node::Local(..), _, Some(Node::Called(_))) => {}
                (Node::Local(..), _, condition) => self.link(target, Edge::Value, condition),
                _ => self.link_conditions(target),
            }
        }
    }

    /// Opens a call. `at` is the `(` after the name.
    fn call(&mut self, name: Symbol, at: u32) {
        if matches!(self.token(at, -2), Token::Directive(Directive::Macro, _)) {
            return self.open_bracket(Token::CloseParen, at, false);
        }
        let call = self.open(Kind::Call(name), at - 1);
        self.mention(name);
        self.link(call, Edge::Value, Node::Body(name));
        self.link_conditions(Node::Called(name));
        self.link(Node::Called(name), Edge::Context, call);
        self.argument(name, 0, at);
    }

    /// Opens an argument. `at` is the `(` or `,` before it.
    fn argument(&mut self, name: Symbol, position: usize, at: u32) {
        let argument = self.open(Kind::Argument(name, position), at);
        self.link(Node::Argument(name, position), Edge::Value, argument);
    }

    /// Returns the names from `start` to the first `end`, leaving out subscripts.
    fn names(&self, start: u32, end: Token) -> Vec<Symbol> {
        let (mut names, mut subscripts) = (Vec::new(), 0);
        for token in (start..).map(|at| self.sources.token(at)) {
            match token {
                Token::OpenBracket => subscripts += 1,
                Token::CloseBracket => subscripts -= 1,
                Token::Word(name) if subscripts == 0 && name != Symbol::OPTIONAL => names.push(name),
                Token::Semicolon | Token::EndOfFile | Token::Directive(..) => break,
                _ if token == end && subscripts == 0 => break,
                _ => {}
            }
        }
        names
    }

    fn directive(&mut self, directive: Directive, at: u32) {
        use Directive::*;
        match directive {
            Other => {}
            If | Ifdef | Ifndef | Switch | While | For => self.open_construct(directive, at),
            Else | Elseif | Case | Range | AnyCase | End | Break => self.clause(directive, at),
            // Shots are told apart by counting them, so none may be left out.
            Shot => {
                self.open_construct(directive, at);
                self.link(Node::Environment, Edge::Context, Node::Condition(at));
                self.link(Node::Environment, Edge::Context, Node::Text(at + 1));
            }
            Macro => self.open_macro(at),
            _ => self.statement(directive, at),
        }
    }

    fn open_construct(&mut self, directive: Directive, at: u32) {
        let (node, text, outer) = (Node::Condition(at), self.text(), self.condition());
        self.link(node, if matches!(outer, Some(Node::Called(_))) { Edge::Context } else { Edge::Value }, outer);
        self.link(node, Edge::Context, text);
        self.regions.push(Region { kind: Kind::Construct(directive), start: at, text, condition: Some(node) });
        if let (Directive::For, Token::Word(counter)) = (directive, self.token(at, 2)) {
            self.add_local(counter);
            self.assign(counter, node);
        }
    }

    fn clause(&mut self, directive: Directive, at: u32) {
        self.end_statement(at);
        match (directive, self.kind()) {
            // What follows a `#break` is run only if that is not.
            (Directive::Break, _) => {
                let (condition, mut left) = (self.condition(), Vec::new());
                for region in self.regions.iter().rev() {
                    left.push(region.condition);
                    if let Kind::Construct(
                        Directive::While | Directive::For | Directive::Switch | Directive::Macro | Directive::Shot,
                    ) = region.kind
                    {
                        break;
                    }
                }
                left.into_iter().for_each(|outer| self.link(outer, Edge::Value, condition));
            }
            (Directive::End, Some(Kind::Construct(opener))) => {
                self.macros.pop_if(|_| opener == Directive::Macro);
                self.close(at + 1);
            }
            (_, Some(Kind::Construct(_))) => {}
            _ => self.graph.is_opaque = true,
        }
    }

    fn open_macro(&mut self, at: u32) {
        self.end_statement(at);
        let names = self.names(at + 1, Token::CloseParen);
        let Some((&name, parameters)) = names.split_first() else { return };
        self.link_conditions(Node::Global(name));
        self.arities.entry(name).or_default().insert(parameters.len());
        self.link(Node::Global(name), Edge::Context, self.text());
        let (text, condition) = (Some(Node::Body(name)), Some(Node::Called(name)));
        self.regions.push(Region { kind: Kind::Construct(Directive::Macro), start: at, text, condition });
        self.macros.push(Macro { name, locals: Vec::new(), parameter_count: parameters.len() });
        for (position, &parameter) in parameters.iter().enumerate() {
            self.add_local(parameter);
            self.link(Node::Local(name, parameter), Edge::Value, Node::Argument(name, position));
        }
    }

    fn statement(&mut self, directive: Directive, at: u32) {
        use Directive::*;
        let is_operand = self.kind() == Some(Kind::Declaration) && self.token(at, -1) == Token::Equal;
        if !is_operand {
            self.end_statement(at);
        }
        if directive == Include {
            self.link(self.text(), Edge::Value, Node::Unknown);
        }
        let has_one_operand = !matches!(directive, Declare | Local | Fopen | Version);
        let node = self.open(if has_one_operand { Kind::Directive } else { Kind::Declaration }, at);
        let targets = match (directive, self.token(at, 1)) {
            (Declare | Local, _) => self.names(at + 1, Token::Equal),
            (Read, _) => self.names(at + 1, Token::CloseParen),
            (Undef | Fopen | Fclose, Token::Word(name)) => vec![name],
            _ => Vec::new(),
        };
        for name in targets {
            if directive == Local {
                self.add_local(name);
            }
            self.assign(name, node);
        }
        match directive {
            Include | Write => {
                self.link(Node::Environment, Edge::Value, node);
                self.link_conditions(Node::Environment);
            }
            Version | Default => self.change_settings(),
            Fopen | Fclose => self.link(Node::Environment, Edge::Context, node),
            _ => {}
        }
    }
}
