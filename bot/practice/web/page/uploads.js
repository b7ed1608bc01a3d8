// Read a file that the user has chosen, so that it can be sent to the table.
const LARGEST_FILE = 10 << 20;

// Return the file's bytes in base64. An error's message is meant for the user.
export async function encode(file) {
  if (file.size > LARGEST_FILE) throw new Error(`${file.name} is over 10 MB, so it cannot be attached.`);
  const reader = new FileReader();
  await new Promise((done) => Object.assign(reader, { onloadend: done }).readAsDataURL(file));
  if (reader.error) throw new Error(`${file.name} cannot be read.`);
  return reader.result.split(",")[1] ?? "";
}
