/** What a word in C or C++ is, as far as its spelling tells. */

const words = (list: string): ReadonlySet<string> => new Set(list.split(' '));

export const BUILT_IN_TYPES = words('void char short int long float double signed unsigned bool _Bool auto wchar_t');
export const TAGS = words('struct union enum class');
export const QUALIFIERS = words(
  'const volatile restrict static extern inline register typedef virtual explicit friend mutable constexpr consteval ' +
    'constinit thread_local typename _Noreturn _Atomic __inline __inline__ __restrict __restrict__ __extension__ __thread',
);
/** Words that may follow a function's parameters. */
export const SUFFIXES = words('const volatile noexcept throw override final try asm __asm __asm__');
export const STATEMENT_WORDS = words(
  'offsetof __alignof__ _Generic if else for while do switch case return goto sizeof alignof _Alignof typeof __typeof__ decltype new delete throw ' +
    'catch try co_await co_return co_yield noexcept requires static_assert asm __asm__ volatile __volatile__ constexpr',
);

/** Attributes that also stand in casts and local variables, or alone after a brace, where no grammar rule tells them. */
const ATTRIBUTE =
  /^(?:__(?:user|iomem|rcu|percpu|force|packed|aligned|bitwise|(?:maybe|always)_unused|nonstring|read_mostly|ro_after_init|randomize_layout|counted_by|attribute(?:__)?|declspec|(?:init|exit)(?:data|const)?|refdata)|_*_cacheline_\w+|_Nullable|_Nonnull|noinline(?:_for_stack)?|asmlinkage|notrace|noinstr)$/;

export const isAttribute = (word: string): boolean => word.length > 4 && ATTRIBUTE.test(word);
export const hasArguments = (attribute: string): boolean =>
  /^__(aligned|counted_by|attribute|declspec)/.test(attribute);

/** `KIT_API`, `__must_check` and `_In_opt_`. */
export const looksLikeMacro = (word: string): boolean => /^(?:_*[A-Z][A-Z\d_]+|__\w+|_[A-Z]\w*)$/.test(word);
