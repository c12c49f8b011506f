//! The syntax that C++ adds. What a template may need again later is behind an `Rc`.

use super::*;
use std::cell::OnceCell;
use std::rc::Rc;

/// What the members that have no name of their own are declared as.
pub const CONSTRUCTOR: &str = "(constructor)";
pub const DESTRUCTOR: &str = "(destructor)";
pub const CONVERSION: &str = "(conversion)";

/// A name that may have qualifiers and template arguments: `std::array<int, 4>::size_type`.
#[derive(Debug)]
pub struct Path {
    /// It begins with `::`.
    pub is_rooted: bool,
    pub qualifiers: Vec<Segment>,
    pub last: Segment,
    pub span: Span,
}

#[derive(Debug)]
pub struct Segment {
    /// An operator's is `operator+`, with no space.
    pub name: Identifier,
    pub arguments: Option<Vec<Operand>>,
    /// The type in `operator bool`, or a qualifier that is a `decltype`.
    pub ty: Option<Box<TypeName>>,
}

impl Path {
    pub fn simple(name: Identifier) -> Path {
        let (span, last) = (name.span, Segment { name, arguments: None, ty: None });
        Path { is_rooted: false, qualifiers: Vec::new(), last, span }
    }

    pub fn is_qualified(&self) -> bool {
        self.is_rooted || !self.qualifiers.is_empty()
    }

    pub fn as_simple(&self) -> Option<&Identifier> {
        (!self.is_qualified() && self.last.arguments.is_none()).then_some(&self.last.name)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    pub constexpr: bool,
    pub consteval: bool,
    pub constinit: bool,
    pub explicit: bool,
    pub friend: bool,
    pub mutable: bool,
}

#[derive(Debug)]
pub enum Named {
    Path(Path),
    Class(ClassSpecifier),
    Enum { is_scoped: bool, specifier: EnumSpecifier },
    Decltype(Expression),
}

#[derive(Debug)]
pub struct ClassSpecifier {
    pub is_union: bool,
    /// What the members are until a label says otherwise.
    pub access: AccessSpecifier,
    pub path: Option<Path>,
    pub items: Option<Vec<Item>>,
    pub attributes: Vec<Attribute>,
    pub pack: Option<u8>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum AccessSpecifier {
    #[default]
    Public,
    Protected,
    Private,
}

/// What a declarator has in C++ alone.
#[derive(Debug, Default)]
pub struct Extras {
    /// The declared name in full.
    pub path: Option<Path>,
    /// After a member function's parameters.
    pub qualifiers: Qualifiers,
    pub reference: Option<Reference>,
    pub throwing: Throwing,
    /// After `->`.
    pub result: Option<Box<TypeName>>,
    /// A parameter's default argument.
    pub default: Option<Rc<Expression>>,
}

/// A declaration, in a namespace, a class or a block.
#[derive(Debug)]
pub enum Item {
    Names {
        specifiers: Rc<Specifiers>,
        entries: Vec<Rc<InitDeclarator>>,
    },
    Assertion(Box<Assertion>),
    Namespace {
        name: Option<Identifier>,
        is_inline: bool,
        items: Vec<Item>,
    },
    NamespaceAlias(Identifier, Path),
    UsingNamespace(Path),
    Using(Vec<Path>),
    Alias(Identifier, Box<TypeName>),
    /// `extern "C"` or `extern "C++"`.
    Linkage {
        is_c: bool,
        is_braced: bool,
        items: Vec<Item>,
    },
    Template(Rc<Template>),
    /// `template class Box<int>;`
    Instantiation(Box<Item>),
    Access(AccessSpecifier),
}

/// One declarator, and what follows it.
#[derive(Debug)]
pub struct InitDeclarator {
    pub specifiers: Rc<Specifiers>,
    pub declarator: Declarator,
    pub width: Option<Expression>,
    pub initializer: Option<Init>,
    pub body: Option<FunctionBody>,
}

#[derive(Debug)]
pub enum Init {
    /// After `=`.
    Copy(Expression),
    Parenthesized(Vec<Expression>, Span),
    Braced(List),
}

#[derive(Debug)]
pub struct List {
    /// Each with the member that it is designated for.
    pub items: Vec<(Option<Identifier>, Expression)>,
    pub span: Span,
}

#[derive(Debug)]
pub enum FunctionBody {
    /// Inside a class, it is parsed once the class is complete.
    Written(OnceCell<WrittenBody>),
    Default,
    Delete,
}

#[derive(Debug)]
pub struct WrittenBody {
    /// A constructor's, after the `:`.
    pub initializers: Vec<(Identifier, Init)>,
    pub block: Block,
}

#[derive(Debug)]
pub struct Template {
    pub parameters: Vec<TemplateParameter>,
    pub item: Item,
    pub span: Span,
}

#[derive(Debug)]
pub struct TemplateParameter {
    pub name: Option<Identifier>,
    /// The type of a value. A parameter that is a type has none.
    pub ty: Option<TypeName>,
    pub default: Option<Operand>,
}

/// The statements that C has no form for.
#[derive(Debug)]
pub enum Control {
    /// An `if` or a `switch`, after what its parentheses declare or do first.
    Headed(Vec<Statement>, Statement),
    IfConstexpr {
        condition: Expression,
        then: Statement,
        otherwise: Option<Statement>,
    },
    /// A `while` whose condition declares the variable that it tests.
    While {
        declaration: Statement,
        condition: Expression,
        body: Statement,
    },
    RangeFor {
        variable: Box<InitDeclarator>,
        range: Expression,
        body: Statement,
    },
}

/// The expressions that C has no form for.
#[derive(Debug)]
pub enum Form {
    Path(Path),
    This,
    List(List),
    Member {
        object: Expression,
        member: Segment,
        arrow: bool,
    },
    /// `T(a, b)` or `T{a, b}`.
    Make(TypeName, Init),
    Cast(Cast, Box<TypeName>, Expression),
    New(New),
    Delete {
        operand: Expression,
        is_array: bool,
    },
    Trait(Trait, Box<TypeName>),
}

/// The questions about a type that the library needs to ask.
#[derive(Clone, Copy, Debug, strum::EnumString)]
pub enum Trait {
    #[strum(serialize = "__is_class")]
    IsClass,
    #[strum(serialize = "__is_trivially_copyable")]
    IsTriviallyCopyable,
    #[strum(serialize = "__is_empty")]
    IsEmpty,
    #[strum(serialize = "__asif_is_copyable")]
    IsCopyable,
    #[strum(serialize = "__asif_moves_without_throwing")]
    MovesWithoutThrowing,
}

/// What a function's declaration promises. Nothing ever throws, but `std::vector` asks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Throwing {
    #[default]
    Unstated,
    Never,
    Maybe,
    /// `noexcept` with a condition, which is taken to ask about the members of the class.
    AsMembers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
pub enum Cast {
    #[strum(serialize = "static_cast")]
    Static,
    #[strum(serialize = "const_cast")]
    Const,
    #[strum(serialize = "reinterpret_cast")]
    Reinterpret,
}

#[derive(Debug)]
pub struct New {
    pub placement: Vec<Expression>,
    /// Without its first brackets, whose contents are `count`.
    pub ty: TypeName,
    pub count: Option<ArrayLength>,
    pub initializer: Option<Init>,
}

impl Declarator {
    pub fn extras(&mut self) -> &mut Extras {
        self.cxx.get_or_insert_default()
    }

    pub fn path(&self) -> Option<&Path> {
        self.cxx.as_ref()?.path.as_ref()
    }

    /// The parameters, if the name itself is followed by them.
    pub fn parameters(&self) -> Option<&[TypeName]> {
        match self.derivations.first()? {
            Derivation::Function(Parameters::Prototype { parameters, .. }) => Some(parameters),
            _ => None,
        }
    }
}

impl Specifiers {
    pub fn class(&self) -> Option<&ClassSpecifier> {
        if let Some(Named::Class(class)) = self.named() { Some(class) } else { None }
    }

    pub fn named(&self) -> Option<&Named> {
        if let Some(NamedType::Cxx(named)) = &self.named_type { Some(named) } else { None }
    }

    pub fn is_auto(&self) -> bool {
        matches!(self.named_type, Some(NamedType::Inferred))
    }
}

impl Template {
    /// The function or the variable that it declares.
    pub fn entry(&self) -> Option<&Rc<InitDeclarator>> {
        self.item.entry()
    }

    pub fn class(&self) -> Option<&ClassSpecifier> {
        self.item.class()
    }
}

impl Item {
    pub fn entry(&self) -> Option<&Rc<InitDeclarator>> {
        if let Item::Names { entries, .. } = self { entries.first() } else { None }
    }

    /// The class that this declares, and nothing besides.
    pub fn class(&self) -> Option<&ClassSpecifier> {
        match self {
            Item::Names { specifiers, entries } if entries.is_empty() => specifiers.class(),
            _ => None,
        }
    }

    /// The name of the class, function or variable that this declares.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Item::Template(inner) => inner.item.path(),
            _ if let Some(class) = self.class() => class.path.as_ref(),
            _ => self.entry()?.declarator.path(),
        }
    }
}
