//! The syntax tree: the program as it was written, before any name or type is looked up.

pub mod cxx;

use super::token::Token;
use super::types::{Qualifiers, Reference};
use base::source::{Name, Span};

#[derive(Clone, Debug)]
pub struct Identifier {
    pub name: Name,
    pub span: Span,
}

/// What a translation unit is a list of.
#[derive(Debug)]
pub enum External {
    Declaration(Declaration),
    Function(Box<FunctionDefinition>),
}

#[derive(Debug)]
pub struct FunctionDefinition {
    pub specifiers: Specifiers,
    pub declarator: Declarator,
    /// Between the `)` and the `{` of an old-style definition.
    pub parameter_declarations: Vec<Declaration>,
    pub body: Block,
}

#[derive(Debug)]
pub enum Declaration {
    Names { specifiers: Box<Specifiers>, declarators: Vec<(Declarator, Option<Initializer>)> },
    Assertion(Box<Assertion>),
    Cxx(Box<cxx::Item>),
}

#[derive(Debug)]
pub struct Assertion {
    pub condition: Expression,
    pub message: Vec<Token>,
}

#[derive(Debug)]
pub struct Specifiers {
    pub storage: Option<Storage>,
    pub thread_local: bool,
    pub inline: bool,
    pub traits: cxx::Traits,
    pub qualifiers: Qualifiers,
    /// The keywords that name a type together, such as `unsigned long int`.
    pub words: Vec<Name>,
    pub named_type: Option<NamedType>,
    pub alignments: Vec<Operand>,
    pub attributes: Vec<Attribute>,
    pub span: Span,
}

impl Specifiers {
    pub fn none(span: Span) -> Specifiers {
        Specifiers {
            storage: None,
            thread_local: false,
            inline: false,
            traits: cxx::Traits::default(),
            qualifiers: Qualifiers::default(),
            words: Vec::new(),
            named_type: None,
            alignments: Vec::new(),
            attributes: Vec::new(),
            span,
        }
    }

    pub fn has_type(&self) -> bool {
        !self.words.is_empty() || self.named_type.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Storage {
    Typedef,
    Extern,
    Static,
    Auto,
    Register,
}

/// A type specifier that admits no other beside it.
#[derive(Debug)]
pub enum NamedType {
    Typedef(Identifier),
    Record(RecordSpecifier),
    Enum(EnumSpecifier),
    Typeof {
        operand: Operand,
        unqualified: bool,
    },
    Atomic(Box<TypeName>),
    /// `__auto_type`, or the `auto` of C++.
    Inferred,
    Cxx(Box<cxx::Named>),
}

/// What `sizeof`, `typeof` and their kin apply to.
#[derive(Debug)]
pub enum Operand {
    Type(Box<TypeName>),
    Expression(Box<Expression>),
}

#[derive(Debug)]
pub struct RecordSpecifier {
    pub is_union: bool,
    pub tag: Option<Identifier>,
    pub members: Option<Vec<MemberDeclaration>>,
    pub attributes: Vec<Attribute>,
    /// What `#pragma pack` said at the closing brace.
    pub pack: Option<u8>,
    pub span: Span,
}

#[derive(Debug)]
pub enum MemberDeclaration {
    /// Each declarator comes with its width, if it is a bit-field.
    Members {
        specifiers: Box<Specifiers>,
        declarators: Vec<(Declarator, Option<Expression>)>,
    },
    Assertion(Box<Assertion>),
}

#[derive(Debug)]
pub struct EnumSpecifier {
    pub tag: Option<Identifier>,
    pub underlying: Option<Box<Specifiers>>,
    pub enumerators: Option<Vec<(Identifier, Option<Expression>)>>,
    pub attributes: Vec<Attribute>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Attribute {
    /// Without the `gnu::` and the double underscores that it may be written with.
    pub name: Identifier,
    /// Left empty for attributes that asif does not act on.
    pub arguments: Vec<Expression>,
}

#[derive(Debug)]
pub struct Declarator {
    pub name: Option<Identifier>,
    /// From the name outwards: `*a[3]` is an array of pointers.
    pub derivations: Vec<Derivation>,
    pub attributes: Vec<Attribute>,
    /// The string in `int f(void) asm("g")`.
    pub link_name: Vec<Token>,
    pub cxx: Option<Box<cxx::Extras>>,
    /// The name, or where it would stand.
    pub span: Span,
}

impl Declarator {
    pub fn nameless(span: Span) -> Declarator {
        let (derivations, attributes, link_name) = (Vec::new(), Vec::new(), Vec::new());
        Declarator { name: None, derivations, attributes, link_name, cxx: None, span }
    }
}

#[derive(Debug)]
pub enum Derivation {
    Pointer(Qualifiers),
    Reference(Reference, Qualifiers),
    Array(ArrayDeclarator),
    Function(Parameters),
}

#[derive(Debug)]
pub struct ArrayDeclarator {
    pub length: ArrayLength,
    pub qualifiers: Qualifiers,
    pub is_static: bool,
}

#[derive(Debug)]
pub enum ArrayLength {
    Omitted,
    /// `[*]`.
    Star,
    Given(Box<Expression>),
}

#[derive(Debug)]
pub enum Parameters {
    Prototype {
        parameters: Vec<TypeName>,
        variadic: bool,
    },
    /// An old-style list, perhaps empty.
    Names(Vec<Identifier>),
}

/// A type name, or a parameter, whose declarator may have a name.
#[derive(Debug)]
pub struct TypeName {
    pub specifiers: Specifiers,
    pub declarator: Declarator,
    pub span: Span,
}

#[derive(Debug)]
pub enum Initializer {
    Expression(Expression),
    List(InitializerList),
}

#[derive(Debug)]
pub struct InitializerList {
    pub items: Vec<(Vec<Designator>, Initializer)>,
    pub span: Span,
}

impl Initializer {
    pub fn span(&self) -> Span {
        match self {
            Initializer::Expression(expression) => expression.span,
            Initializer::List(list) => list.span,
        }
    }
}

#[derive(Debug)]
pub enum Designator {
    Member(Identifier),
    Index(Box<Range>),
}

/// `first`, or `first ... last`.
#[derive(Debug)]
pub struct Range {
    pub first: Expression,
    pub last: Option<Expression>,
}

#[derive(Debug)]
pub struct Block {
    /// Declared with `__label__`.
    pub local_labels: Vec<Identifier>,
    pub statements: Vec<Statement>,
    /// The closing brace.
    pub end: Span,
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Empty,
    Declaration(Declaration),
    Expression(Box<Expression>),
    Block(Block),
    /// One arm for the `if` and one for each `else if`, so that a long chain is not a deep tree.
    If {
        arms: Vec<(Expression, Statement)>,
        otherwise: Option<Box<Statement>>,
    },
    Switch {
        value: Box<Expression>,
        body: Box<Statement>,
    },
    Loop(Box<Loop>),
    Labeled {
        labels: Vec<Label>,
        statement: Box<Statement>,
    },
    Goto(Identifier),
    /// `goto *address;`
    ComputedGoto(Box<Expression>),
    Break,
    Continue,
    Return(Option<Box<Expression>>),
    Asm(Asm),
    Cxx(Box<cxx::Control>),
}

#[derive(Debug)]
pub struct Loop {
    pub kind: LoopKind,
    pub start: Option<Statement>,
    pub condition: Option<Expression>,
    pub step: Option<Expression>,
    pub body: Statement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum LoopKind {
    While,
    Do,
    For,
}

#[derive(Debug)]
pub enum Label {
    Named(Identifier),
    Case(Box<Range>),
    Default(Span),
}

/// An `asm` statement. Its template is empty, or the parser would have refused it.
#[derive(Debug, Default)]
pub struct Asm {
    pub outputs: Vec<AsmOperand>,
    pub inputs: Vec<AsmOperand>,
    pub clobbers: Vec<String>,
}

#[derive(Debug)]
pub struct AsmOperand {
    pub constraint: String,
    pub value: Expression,
}

#[derive(Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExpressionKind {
    Name(Name),
    Number(Token),
    Character(Token),
    /// Adjacent string literals.
    String(Vec<Token>),
    Parenthesized(Box<Expression>),
    Generic {
        control: Operand,
        choices: Vec<(Option<TypeName>, Expression)>,
    },
    Statements(Box<Block>),
    CompoundLiteral(Box<TypeName>, Box<InitializerList>),
    Index(Box<Expression>, Box<Expression>),
    Call(Box<Expression>, Vec<Expression>),
    Member {
        object: Box<Expression>,
        member: Identifier,
        arrow: bool,
    },
    /// `++` or `--`, told apart by the operator that they apply.
    Step {
        op: BinaryOperator,
        target: Box<Expression>,
        postfix: bool,
    },
    Unary(UnaryOperator, Box<Expression>),
    /// `&&label`
    LabelAddress(Identifier),
    Sizeof(Operand),
    Alignof(Operand),
    Cast(Box<TypeName>, Box<Expression>),
    Binary(BinaryOperator, Box<Expression>, Box<Expression>),
    Conditional(Box<Expression>, Option<Box<Expression>>, Box<Expression>),
    Assign(Option<BinaryOperator>, Box<Expression>, Box<Expression>),
    Comma(Vec<Expression>),
    VaArg(Box<Expression>, Box<TypeName>),
    Offsetof(Box<TypeName>, Vec<Designator>),
    TypesCompatible(Box<TypeName>, Box<TypeName>),
    Cxx(Box<cxx::Form>),
}

impl Expression {
    pub fn without_parentheses(&self) -> &Expression {
        match &self.kind {
            ExpressionKind::Parenthesized(inner) => inner.without_parentheses(),
            _ => self,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
pub enum UnaryOperator {
    #[strum(serialize = "&")]
    Address,
    #[strum(serialize = "*")]
    Dereference,
    #[strum(serialize = "+")]
    Plus,
    #[strum(serialize = "-")]
    Negate,
    #[strum(serialize = "~")]
    Complement,
    #[strum(serialize = "!")]
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
pub enum BinaryOperator {
    #[strum(serialize = "*")]
    Multiply,
    #[strum(serialize = "/")]
    Divide,
    #[strum(serialize = "%")]
    Remainder,
    #[strum(serialize = "+")]
    Add,
    #[strum(serialize = "-")]
    Subtract,
    #[strum(serialize = "<<")]
    ShiftLeft,
    #[strum(serialize = ">>")]
    ShiftRight,
    #[strum(serialize = "<")]
    Less,
    #[strum(serialize = ">")]
    Greater,
    #[strum(serialize = "<=")]
    LessOrEqual,
    #[strum(serialize = ">=")]
    GreaterOrEqual,
    #[strum(serialize = "==")]
    Equal,
    #[strum(serialize = "!=")]
    NotEqual,
    #[strum(serialize = "&")]
    BitAnd,
    #[strum(serialize = "^")]
    BitXor,
    #[strum(serialize = "|")]
    BitOr,
    #[strum(serialize = "&&")]
    And,
    #[strum(serialize = "||")]
    Or,
}

impl BinaryOperator {
    /// Higher binds tighter.
    pub fn precedence(self) -> u8 {
        use BinaryOperator::*;
        match self {
            Multiply | Divide | Remainder => 10,
            Add | Subtract => 9,
            ShiftLeft | ShiftRight => 8,
            Less | Greater | LessOrEqual | GreaterOrEqual => 7,
            Equal | NotEqual => 6,
            BitAnd => 5,
            BitXor => 4,
            BitOr => 3,
            And => 2,
            Or => 1,
        }
    }

    pub fn compares(self) -> bool {
        use BinaryOperator::*;
        matches!(self, Less | Greater | LessOrEqual | GreaterOrEqual | Equal | NotEqual)
    }
}
