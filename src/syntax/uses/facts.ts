// What one file says about names, in a form that every language shares. It is all flat lists of integers, which are
// small to store and need no decoding: the resolver reads only the records that a question touches.

/** A row of `FileUses.expressions`. Types are expressions too: each stands for a value of that type. */
export type Expr = number;
/** Nothing is known. */
export const UNKNOWN: Expr = 0;
/** `null`, `None`, `void`: has no members, and drops out of unions. */
export const NOTHING: Expr = 1;

/** An expression is `[op, a, b]`. A name indexes `names`, a list `lists`, a declaration `declarations`. */
export enum Op {
  Unknown,
  Nothing,
  /** name, the declaration it is written in: a name that is no local variable. */
  Name,
  /** name, target. Names that start with `@` stand for operators: see `Operator`. */
  Member,
  /** declaration. */
  Declared,
  /** specifier, line. */
  Module,
  /** name: an entry of the language's library, whatever the file declares. */
  Builtin,
  /** callee, list of arguments. */
  Call,
  /** class, list of arguments. */
  New,
  /** function or class, list of type arguments. */
  Apply,
  /** type, list of type arguments: an instance of it. */
  Instance,
  /** declaration of a type or an extension. */
  This,
  /** declaration of a type, and an instance of another type if look-up starts after that one. */
  Super,
  /** instance. */
  ClassOf,
  /** list. */
  Tuple,
  /** tuple or sequence, position. */
  Item,
  /** list: any one of them. */
  Union,
  /** list: all of them at once. */
  Intersection,
  /** list: the first that is known. */
  FirstKnown,
  /** function type, position: what that parameter takes. */
  Parameter,
  /** call, position: what the callee expects there. */
  Argument,
  /** value, type: the value where it is known to have that type. */
  Narrowed,
  /** value, type: the value where it is known not to. */
  Excluded,
  /** call: the type that the callee tests its first argument for. */
  Guarded,
  /** list of subject, pattern, yes and no: a type that depends on whether another fits a pattern. */
  Conditional,
  /** name: the type of one string. */
  Literal,
  /** type, type of the key: the type of that member. */
  Lookup,
  /** key's type parameter, list of source and template: a type with a member for each key, or each member of the source. */
  Mapped,
  /** value, list of key and literal: the alternatives of the value whose member can hold that literal. */
  Discriminated,
  /** Like `Name`, where only a type can be meant: members that are no types do not hide it. */
  TypeName,
  /** callee, the type that its result is asked to have. */
  Expecting,
  /** declared type, value: what a variable of that type holds after the assignment. */
  Assigned,
  /** label, value or type: an argument that is given by name, or a parameter that can be. */
  Labelled,
  /** Like `Labelled`, for a parameter that a call may leave out. */
  Defaulted,
  /** Like `Labelled`, for a parameter that takes any number of arguments. */
  Repeated,
  /** function type: what `this` is in a function of that type. */
  Receiver,
}

export const hasLabel = (op: Op): boolean => op === Op.Labelled || op === Op.Defaulted || op === Op.Repeated;

/** The label of a closure that is written after the parentheses. */
export const TRAILING = '@trailing';

/**
 * Operators are members. A library type declares them, or the language's rules spell them with real methods.
 * `@pointee` is `@deref`, or the value itself if it has none.
 */
export type Operator = '@call' | '@new' | '@index' | '@each' | '@key' | '@await' | '@enter' | '@deref';

export enum Kind {
  /** Always declaration 0. */
  File,
  Function,
  /** A class, struct, interface, trait or enum; anonymous for an object literal. */
  Type,
  /** A variable, constant or field. */
  Value,
  /** An import or a re-export: a use of it is a use of what it stands for. */
  Alias,
  TypeAlias,
  TypeParameter,
  Namespace,
  /** A block that adds members to its `owner`, such as Rust's `impl`. */
  Extension,
  /** A symbol of the outline that declares nothing to the resolver, such as a section. It has no name here. */
  Block,
}

export enum Flag {
  Static = 1,
  /** A type that only declares: an interface, trait or protocol. */
  Interface = 2,
  /** Satisfied by any type that has its methods. */
  Structural = 4,
  /** A function with no body: an overload's signature or a prototype. */
  Signature = 8,
  /** A function that is read like a field. */
  Getter = 16,
  Variadic = 32,
  Constructor = 64,
  /** Its `type` is written out, not inferred. */
  Annotated = 128,
  /** Found only through the local variable that holds it. */
  Local = 256,
  /** Not visible from other files. */
  Private = 512,
  /** Visible from other files only, as in `export { a as b }`. */
  ExportOnly = 1024,
  /** A member that a value of the type may lack, or what the assumed build leaves out. */
  Optional = 2048,
  /** A function that can be called as a member of its first parameter. */
  Extension = 4096,
  /** Built only for another platform than the assumed one, which is Linux on x86-64. */
  Foreign = 8192,
}

/** The integers of one declaration, in order. */
export enum Field {
  Name,
  Kind,
  Flags,
  Parent,
  /** Where its name is. Columns count UTF-16 units from 0. */
  Line,
  Column,
  EndLine,
  /** A value's type, a function's result, an alias's target or a type parameter's bound. */
  Type,
  /** The type that it is a member of, when it is written outside that type. For a closure: its `this`. */
  Owner,
  /** What its context expects of a function or object literal; a type parameter's default. */
  Expected,
  /** The type that a predicate tests its first argument for. */
  Guards,
  /** How many arguments a call must give. */
  Required,
  /** Its position in the file's outline, from 1; 0 for what outlines leave out. */
  Symbol,
  /** Lists from here on. Parameters leave out the receiver. */
  Parameters,
  TypeParameters,
  /** A type's bases. For a file, namespace or function: the modules whose names it takes in wholesale. */
  Bases,
  Decorators,
  Count,
}

export enum Use {
  Call,
  /** Read as a value. */
  Value,
  /** Read only to reach a member: the `a` of `a.b`. */
  Qualifier,
  Type,
  Import,
  Write,
  /** A call that does not spell its callee, such as `a + b`. Most run the language's own code, and are of no note. */
  Implied,
}

/** The integers of one site, in order. A call's expression is the call; any other's is the name. */
export enum SiteField {
  Name,
  Use,
  Expr,
  Line,
  Column,
  /** The declaration that it is written in. */
  Container,
  Count,
}

/** When an import runs, if not while its file loads: later, or never. */
export type ImportTiming = 'deferred' | 'type-only';

/** As they are read from the store, its tables are typed arrays, which take half the room and cost the collector nothing. */
export interface FileUses<Table extends ArrayLike<number> = number[] | Int32Array> {
  /** The language of the code, which for a component is that of its script. */
  language: string;
  /** Every name that the file declares or uses, and the last segment of each module that it imports. */
  names: string[];
  expressions: Table;
  /** Each list is its length, then its expressions. List 0 is empty. */
  lists: Table;
  declarations: Table;
  sites: Table;
  /** By the expression of the module. */
  importTimings?: Record<Expr, ImportTiming>;
  /** The package or namespace that its top-level names belong to; none where each file is a module. */
  package?: string;
  /** The condition under which the file is built, as written. */
  condition?: string;
}

export type WrittenUses = FileUses<number[]>;

/** The specifiers that a file imports. */
export function modulesIn({ expressions, names }: FileUses): string[] {
  const modules: string[] = [];
  for (let at = 0; at < expressions.length; at += 3) {
    if (expressions[at] === Op.Module) modules.push(names[expressions[at + 1]!]!);
  }
  return modules;
}
