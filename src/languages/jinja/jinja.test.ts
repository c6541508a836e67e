import { expect, test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';
import { keyEdgesIn } from '../../testing/keys.js';
import { openProject } from '../../testing/project.js';

test('a member that a template names may be called', () =>
  checkCalls(`
    // file: shop/models.py
    class Note:
        def /*def:title*/short_title(self): pass
    // file: shop/templates/note.html
    {% if note./*maybe:title*/short_title %}{{ a.b./*maybe:title*/short_title()|upper }}{% endif %}
    {# {{ note.short_title }} #}{% comment %}{{ note.short_title }}{% endcomment %}{{ "a.short_title" }} a.short_title
  `));

test('templates, macros, tags, filters and named routes are keys', async () => {
  expect(
    await keyEdgesIn({
      'shop/views.py': `def show(request):\n    return render(request, "shop/note.html")
@register.filter(name="cash")\ndef money(n): pass
@register.simple_tag\ndef today(): pass
def slug(s): pass\nenv.filters["slug"] = slug
urlpatterns = [path("n", show, name="note")]\n`,
      'shop/templates/shop/note.html': `{% extends "base.html" %}{% import "forms.j2" as forms %}
        {{ n|cash:"a"|slug }} {% today %} {{ forms.field(1) }} {% url 'shop:note' %}`,
      'shop/templates/base.html': '<p></p>',
      'shop/templates/forms.j2': '\n{% macro field(a) %}\n{% endmacro %}',
    }).then((edges) =>
      edges.filter((edge) => edge.includes('-view')).map((edge) => edge.replace(/shop\/templates\/(?:shop\/)?/g, '')),
    ),
  ).toEqual([
    'note.html -view base.html-> base.html',
    'note.html -view field()-> field',
    'note.html -view forms.j2-> forms.j2',
    'note.html -view today()-> today',
    'note.html -view url note-> show',
    'note.html -view |cash-> money',
    'note.html -view |slug-> slug',
    'show -view shop/note.html-> note.html',
  ]);
});

test("a call in a template's script is named, and a use that is an edge is not named twice", async () => {
  const { text } = openProject({
    'app.js': 'function drawChart() {}\n',
    'tags.py': '@register.filter\ndef as_money(n): pass\n',
    'templates/a.html': '{% block a %}{{ n|as_money }}\n<script>drawChart()</script>{% endblock %}\n',
  });
  expect(await text('smart_callers', { symbol_name: 'drawChart' })).toContain('templates/a.html:2 (mixed languages)');
  expect(await text('smart_callers', { symbol_name: 'as_money' })).not.toContain('mixed languages');
});

test('related files include what renders a template, and what it renders', async () => {
  const { text } = openProject({
    'views.py': 'def show():\n    return render_template("note.html")\n',
    'templates/note.html': '{% block a %}{% include "menu.html" %}{% endblock %}\n',
    'templates/menu.html': '<p></p>\n',
  });
  expect(await text('smart_related_files', { file_path: 'templates/note.html' })).toMatch(
    /Imports \(1\):\n {2}templates\/menu.html\nImported by, tests aside \(1\):\n {2}views.py/,
  );
});
