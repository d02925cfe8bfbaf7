/**
 * The README as the extension's page. VS Code follows only https links there, so relative ones lead to the
 * repository's address. Without one, pictures are left out, links become text, and the manual's index
 * gives way to where its pages are.
 */
export function extensionPage(readme, repository) {
  const relative = /(!?)\[([^\]]*)\]\((?!https:)([^)]+)\)/g;
  if (repository) {
    const base = repository.replace(/(\.git)?\/?$/, '');
    return readme.replace(
      relative,
      (_, mark, text, file) => `${mark}[${text}](${base}/${mark ? 'raw' : 'blob'}/HEAD/${file})`,
    );
  }
  const withoutIndex = readme.replace(
    /(?<=## Manual\s+)\S[^]*\|(?=\s)/,
    'The manual is in the `docs` folder of the installed extension, and of a clone. Start with `measure.md`, and look words up in `glossary.md`.',
  );
  const paragraphs = withoutIndex.split(/\r?\n\r?\n/).filter((paragraph) => !paragraph.includes('!['));
  return paragraphs.join('\n\n').replace(relative, '$2');
}
