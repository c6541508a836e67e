import { expect, test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';
import { keyEdgesIn } from '../../testing/keys.js';

test('a view calls its model and its services, in markup and in code', () =>
  checkCalls(`
    // file: Cart.cs
    namespace Shop.Models;
    public class Item { public int /*def:price*/Price() => 1; }
    public class Cart { public List<Item> Items; public int /*def:total*/Total() => 1; }
    // file: Views/Cart/Index.cshtml
    @model Cart
    @inject Shop.Models.Item Sample
    @{ var first = Sample; <b>It's @first./*call:price*/Price().</b> }
    <a href="mailto:a@Model.Total()" title="@Model./*call:total*/Total()">@(1 + Model./*call:total*/Total()) @@Model.Total()</a>
    @* @Model.Total() *@
    @foreach (var item in Model.Items)
    {
        if (item./*call:price*/Price() < 2) { <div><div>{ @item./*call:price*/Price()</div><br></div> }
        else { @:Only @first./*call:price*/Price()
        }
    }
    @if (true) { <hr /> } else if (Model./*call:total*/Total() > 1) { <text>Model.Total()</text> }
  `));

test('a component has its code, its code-behind and its tags', async () => {
  const { project } = await checkCalls(`
    // file: Parts/StarBadge.razor
    <b>@Count</b>
    // file: Pages/Review.razor.cs
    namespace Shop.Pages;
    public partial class Review { void /*def:load*/Load() { /*call:save*/Save(); } }
    // file: Pages/Review.razor
    @page "/review"
    <button @onclick="/*call:save*/Save" @onclick:preventDefault>Save</button>
    <StarBadge OnPick="() => /*call:load*/Load()" Title="Save" />
    @code {
        void /*def:save*/Save() { }
    }
  `);
  expect(await project.text('smart_callers', { symbol_name: 'StarBadge' })).toContain('1 call\n  Pages/Review.razor:3');
});

test('actions render views, and views their partials', async () => {
  expect(
    await keyEdgesIn({
      'Controllers/CartController.cs': 'class CartController {\n object Index() { return View(cart); }\n}',
      'Views/Cart/Index.cshtml': '<partial name="_Menu" />',
      'Views/Home/Index.cshtml': '',
      'Views/Shared/_Menu.cshtml': '',
    }),
  ).toEqual([
    'CartController.Index -view Cart/Index.cshtml-> Views/Cart/Index.cshtml',
    'Views/Cart/Index.cshtml -view _Menu.cshtml-> Views/Shared/_Menu.cshtml',
  ]);
});
