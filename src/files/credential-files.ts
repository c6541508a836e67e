import type { FolderTree } from './listing/folder-tree.js';

/** For an empty answer, which would otherwise claim that these files lack what was asked for. */
export const CREDENTIALS_NOTICE = 'Not searched: files that may hold credentials, which no tool reads or lists.';

const anyOf = (patterns: RegExp[]): string => patterns.map(({ source }) => source).join('|');

/** Refused with all that they hold. */
const FOLDERS = [
  /\.(?:git|ssh|aws|azure|gnupg|kube|gcloud|oci|password-store|secrets|bitcoin|ethereum|electrum|mozilla)/,
  /\.config\/(?:gcloud|gh|hub|op|rclone|google-chrome|chromium)/,
  /Library\/Keychains/,
  /\.local\/share\/keyrings/,
];

const FILES = [
  // Environment files, but not their templates, nor source such as .env.d.ts.
  /\.env(?:rc|[._-](?!(?:[^/]*\.)?(?:example|sample|template|dist|defaults|schema|[cm]?[jt]s|md)$)[^/]*)?/,
  /(?!(?:example|sample|template)\.)[^/]+\.env|\.dev\.vars(?:\.(?!example|sample)\w+)?/,
  // Keys and their stores.
  /id_(?:rsa|dsa|ecdsa|ed25519)(?:_[\w-]+)?|ssh_host_\w+_key/,
  /[^/]*\.(?:pem|key|p8|p12|pfx|ppk|crt|cer|jks|keystore|keytab|kdbx?|keychain(?:-db)?|ovpn)/,
  // Tools' logins.
  /\.(?:npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|boto|my\.cnf|vault-token|terraformrc)/,
  /_netrc|owner-token|kubeconfig|\.docker\/config\.json|\.(?:cargo|gem)\/credentials(?:\.toml)?|\.m2\/settings\.xml/,
  /\.?(?:credentials|secrets)\.(?:json|ya?ml|toml|ini|txt|csv|properties)|\.credentials/,
  /client_secret[^/]*\.json|service[-_]?account(?:[-_]?key)?\.json|[^/]*\.(?:tfstate(?:\.backup)?|tfvars)/,
  // A folder of secrets holds one to a file; source and docs in one are only named after the subject.
  /secrets\/(?:[^/]+\.txt|[\w-]+[_-](?:password|token|secret|key))/,
  // Histories, browser and wallet stores, and dumps.
  /\.\w*_history|fish_history|Login Data|logins\.json|key[34]\.db|cookies\.sqlite|wallet\.dat/,
  /core\.\d+|[^/]*\.(?:dmp|hprof|heapsnapshot)|dump\.(?:sql|rdb)/,
];

/** What editors and people add to the name of a copy. */
const BACKUP = /~|\.(?:bak|backup|old|orig|save|swp)/;

const CREDENTIAL_FOLDER = new RegExp(`(?:^|/)(?:${anyOf(FOLDERS)})(?:/|$)`, 'i');
const CREDENTIAL_FILE = new RegExp(`(?:^|/)(?:${anyOf(FILES)})(?:${BACKUP.source})?$`, 'i');

/** Whether a forward-slash path is refused by every tool and left out of every search and index. */
export function isCredentialPath(path: string): boolean {
  return CREDENTIAL_FOLDER.test(path) || CREDENTIAL_FILE.test(path);
}

/** The same for a folder, which may well be named like a file of credentials: `Acme.Key`, `secrets/rotate-key`. */
export function isCredentialFolder(path: string): boolean {
  return CREDENTIAL_FOLDER.test(path);
}

/** The credential files that a listing left out of a folder. A worktree's `.git` file holds none. */
export function credentialFilesIn(listing: FolderTree, folder: string): string[] {
  return listing
    .omissions(folder)
    .filter(({ path, reason, isFolder }) => reason === 'credential' && !isFolder && !/(?:^|\/)\.git$/.test(path))
    .map(({ path }) => path);
}
