import { expect, test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';
import { keyEdgesIn } from '../../testing/keys.js';

test('a template names the members of its component', () =>
  checkCalls(`
    // file: tide.service.ts
    export class Tide { /*def:height*/height() {} }
    export class TideService { /*def:ebb*/nextEbb() {} all: Tide[] = []; }
    // file: bay.component.ts
    import { Component, inject } from '@angular/core';
    import { TideService } from './tide.service';
    @Component({ selector: 'app-bay', templateUrl: './bay.component.html' })
    export class BayComponent {
      readonly tides = inject(TideService);
      /*def:refresh*/refreshBay() { return this.tides./*call:ebb*/nextEbb(); }
    }
    // file: bay.component.html
    <p title="at {{ tides./*call:ebb*/nextEbb() }}" (click)="a = 1; /*call:refresh*/refreshBay()">refreshBay()</p>
    <li *ngFor="let tide of tides.all; let at = index; trackBy: id">{{ tide./*call:height*/height() | date: 'x' : /*call:refresh*/refreshBay() }}</li>
    @if (/*call:refresh*/refreshBay(); as refreshBay) { {{ refreshBay() }} } @else if (tides?./*call:ebb*/nextEbb()) {
      @for (tide of tides.all; track tide./*call:height*/height(); let at = $index) { <b [a]="{ on: tide./*call:height*/height(), off: a ? 1 : 2 }"></b> }
    }
    @let service = tides;
    @defer (on viewport; when service./*call:ebb*/nextEbb()) { {{ /*call:refresh*/refreshBay() }} }
    // file: cove.ts
    @Component({ templateUrl: 'cove.html' })
    export class Cove { /*def:cove*/refreshBay() {} }
    @Component({ template: \`
      <a (click)="/*call:pier*/refreshBay()"></a>\` })
    export class Pier { /*def:pier*/refreshBay() {} }
    // file: cove.html
    {{ /*call:cove*/refreshBay() }}
  `));

test('selectors and pipes are keys', async () => {
  expect(
    await keyEdgesIn({
      'parts.ts': `@Component({ selector: 'app-star', templateUrl: './star.html' })\nclass Star {}
        @Directive({ selector: 'a[appGlow]' })\nclass Glow {}
        @Pipe({ name: 'money' })\nclass Money {\n transform() {}\n}
        @Component({ template: '<app-star />' })\nclass Card {}`,
      'star.html': '<a [appGlow]="a | money">',
    }),
  ).toEqual([
    'Card -view <app-star>-> Star',
    'Star -view star.html-> star.html',
    'star.html -view [appGlow]-> Glow',
    'star.html -view |money-> Money.transform',
  ]);
});
