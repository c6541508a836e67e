// Reads of environment variables.
import type { Form } from '../syntax/keys/form.js';
import type { Framework } from '../syntax/keys/framework.js';
import type { KeyReader } from '../syntax/keys/reader.js';
import { EVERY_LANGUAGE, receiverName } from './shared/common.js';

function read(name: Form | string | undefined, at: Form, file: KeyReader): boolean {
  const written = typeof name === 'string' ? name : name && file.texts.valueOf(name).literal;
  return /^[A-Z][A-Z\d_]+$/.test(written ?? '') && file.consume('config', typeof name === 'string' ? name : name!, at);
}

export const environment: Framework = {
  id: 'environment',
  languages: EVERY_LANGUAGE,
  reads: {
    'env environ environment ENV $_ENV': (form, file) =>
      read(form.shape === 'index' ? form.args[0] : form.name, form, file),
  },
  calls: {
    'getenv Getenv LookupEnv GetEnvironmentVariable get_env fetch_env! env': (call, file) =>
      read(call.args[0], call, file),
    'get getOrThrow fetch var var_os str bool int list': (call, file) =>
      /^(?:env|environ|ENV|configService)$/.test(receiverName(call)) && read(call.args[0], call, file),
  },
};
