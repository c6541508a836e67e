import type { VNode } from 'preact';
import type { FieldSchema } from '../../registry/input-schema.js';

/** The server reads numbers, booleans and lists from text, but a copied command should show their real types. */
export function valueOf(text: string, { type }: FieldSchema): unknown {
  if (type === 'string') return text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : JSON.stringify(value));

/** As in any other field. Shift+Enter starts a new line. */
function submitOnEnter(event: KeyboardEvent): void {
  if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  (event.currentTarget as HTMLTextAreaElement).form?.requestSubmit();
}

interface FieldProps {
  name: string;
  schema: FieldSchema;
  isRequired: boolean;
  example: unknown;
  value?: string;
  onChange(text: string): void;
}

export function Field({ name, schema, isRequired, example, value = '', onChange }: FieldProps): VNode {
  const { type, description, items } = schema;
  const choices = type === 'boolean' ? [true, false] : schema.enum;
  const control = {
    id: `field-${name}`,
    value,
    required: isRequired,
    'aria-describedby': description && `about-${name}`,
    onInput: (event: Event) => onChange((event.currentTarget as HTMLInputElement).value),
  };
  const placeholder = textOf(schema.default) ?? (example === undefined ? undefined : `e.g. ${textOf(example)}`);
  return (
    <div class="field">
      <div class="spread">
        <label class="name" for={control.id}>
          {name}
        </label>
        <span class="muted">
          {isRequired && 'required '}
          {type === 'array' ? `list of ${items?.type ?? 'value'}s` : type}
        </span>
      </div>
      {choices ? (
        <select {...control}>
          <option value="">{schema.default === undefined ? 'Not set' : `Default (${textOf(schema.default)})`}</option>
          {choices.map((choice) => (
            <option key={textOf(choice)}>{textOf(choice)}</option>
          ))}
        </select>
      ) : type === 'integer' || type === 'number' ? (
        <input {...control} type="number" step="any" placeholder={placeholder} />
      ) : (
        <textarea {...control} onKeyDown={submitOnEnter} rows={1} spellcheck={false} placeholder={placeholder} />
      )}
      {description && (
        <p class="muted" id={`about-${name}`}>
          {description}
        </p>
      )}
    </div>
  );
}
