import { expect, test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';
import { keyEdgesIn } from '../../testing/keys.js';

test('echoes, directives and components are PHP', () =>
  checkCalls(`
    // file: app/helpers.php
    <?php function /*def:money*/money() {}
    // file: app/View/Components/StarBadge.php
    <?php namespace App\\View\\Components;
    class /*def:badge*/StarBadge { function /*def:stars*/countStars() {} }
    // file: resources/views/home.blade.php
    @inject('badge', 'Other\\Thing')
    {{ /*call:money*/money() }} {!! /*call:money*/money() !!} {{-- {{ money() }} --}} @{{ money() }} a@b.com
    @foreach (/*call:money*/money() as $at => $row) @if($row->/*maybe:stars*/countStars() > 1) x @endif @endforeach
    @php $a = /*call:money*/money(); @endphp @php($b = /*call:money*/money())
    </*call:badge*/x-star-badge :n="/*call:money*/money()" title="money()" />
    @verbatim {{ money() }} @endverbatim
  `));

test('views are keys', async () => {
  expect(
    await keyEdgesIn({
      'app/Home.php': "<?php class Home {\n function show() { return view('pages.home'); }\n}",
      'resources/views/pages/home.blade.php':
        "@extends('app')\n@includeWhen($a, 'menu', ['a' => 'app'])\n<x-ui.card />",
      'resources/views/app.blade.php': '',
      'resources/views/menu.blade.php': '',
      'resources/views/components/ui/card.blade.php': '',
    }).then((edges) => edges.map((edge) => edge.replace(/-view .*->|resources\/views\/|\.blade\.php/g, ''))),
  ).toEqual(['Home.show  pages/home', 'pages/home  app', 'pages/home  components/ui/card', 'pages/home  menu']);
});
