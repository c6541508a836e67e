import type { LibrarySpec } from '../../graph/model/library.js';

const QUERIES =
  'query newQuery where orWhere whereIn whereNotIn whereNull whereNotNull whereHas whereRaw with withCount withTrashed onlyTrashed select orderBy latest oldest limit take skip when scopes join leftJoin groupBy has';
const RECORDS =
  'find findOrFail findOrNew first firstOrFail firstOrCreate firstOrNew firstWhere updateOrCreate create forceCreate make sole';

/** PHP's arrays, and the models, queries and collections of Laravel, through which most of its programs' objects pass. */
export const phpLibrary: LibrarySpec = {
  scalar: {},
  enum: { 'static from tryFrom': '() => this', 'static cases': '() => Array<this>' },
  'Array Collection<T>': {
    '@each @index': 'T',
    'first last get firstWhere pop shift find': '((T) => ?) => T',
    'filter reject each sortBy sortByDesc values unique keyBy where merge all': '((T) => ?) => this',
    'map flatMap mapWithKeys': '((T) => R) => Array<R>',
  },
  'array_filter array_values array_reverse array_slice array_merge array_unique iterator_to_array collect':
    '(Array<T>, (T) => ?) => Array<T>',
  'reset end current array_pop array_shift array_find': '(Array<T>, (T) => ?) => T',
  'usort uasort array_walk array_any array_all': '(Array<T>, (T, T) => ?) => scalar',
  array_map: '((T) => R, Array<T>) => Array<R>',
  tap: '(T, (T) => ?) => T',
  'Model: external': {
    [`static ${QUERIES}`]: '() => Builder<this>',
    [`static ${RECORDS}`]: '() => this',
    'static all': '() => Array<this>',
    'fresh refresh replicate fill forceFill load': '() => this',
    'hasOne hasMany belongsTo belongsToMany morphOne morphMany morphToMany hasManyThrough hasOneThrough':
      '(T) => Builder<T>',
  },
  'Builder<T>: external': {
    '@model': 'T',
    [QUERIES]: '() => this',
    [RECORDS]: '() => T',
    'get paginate cursor': '() => Array<T>',
  },
};
