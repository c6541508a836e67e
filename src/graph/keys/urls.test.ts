import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fitOf, parseUrl, patternSegments, variantsOf } from './urls.js';

function fit(pattern: string, written: string) {
  const url = parseUrl(written);
  const found = url && variantsOf(pattern).flatMap((segments) => fitOf(segments, url) ?? [])[0];
  return found ? (found.isLoose ? 'loosely' : 'well') : 'not';
}

test.each([
  ['/api/notes/:id', '/api/notes/7?full=1', 'well'],
  ['/api/v1/notes/{id}', '{}notes/{}', 'well'],
  ['/notes/{id}', 'http://notes-service/notes/{noteId}', 'well'],
  ['/notes/:id/:part?', '/notes/7', 'well'],
  ['/notes/:id(.:format)', '/notes/7.json', 'well'],
  ['/notes', '/notes{}', 'well'],
  ['/notes', '/api/gateway/notes', 'loosely'],
  ['/files/*', '/files/a/b', 'loosely'],
  ['/api/notes.create', '/{}.create', 'loosely'],
  ['/notes/latest', '/notes/{}', 'not'],
  ['/notes/:id', '/notes', 'not'],
  ['/:anything', '/notes', 'not'],
  ['/notes', 'https://api.example.com/notes', 'not'],
])('%s fits %s %s', (pattern, url, expected) => expect(fit(pattern, url)).toBe(expected));

test("every framework's spelling of a parameter is the same pattern", () => {
  const spellings = [':id', '{id}', '{id:int}', '{id:[0-9]{2}}', '<int:id>', '[id]', '(?P<id>[^/.]+)', ':id(\\d+)'];
  const segment = fc.oneof(fc.stringMatching(/^[a-z]{1,6}$/), fc.constantFrom(...spellings));
  fc.assert(
    fc.property(fc.array(segment, { maxLength: 6 }), (segments) => {
      expect(patternSegments(`/${segments.join('/')}`)).toEqual(
        segments.map((each) => (spellings.includes(each) ? '{}' : each)),
      );
    }),
    { seed: 17 },
  );
});
