using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using Newtonsoft.Json.Linq;

namespace Tdg
{
    /// <summary>Opens the examples that players recorded when a game ran <c>tdg bridge</c>, which kept them as YAML.</summary>
    static class RecordedYaml
    {
        /// <summary>It reads only the layout that the bridge writes.</summary>
        public static PackFile Parse(string yaml)
        {
            if (!Regex.IsMatch(yaml, "^end: end", RegexOptions.Multiline)) throw new InvalidDataException("The file is cut short.");
            var document = PackFile.EmptyDocument(Value(yaml, "device"), Value(yaml, "y_axis"));
            // A name is indented by two spaces, and a long one has its colon on the next line.
            foreach (System.Text.RegularExpressions.Match gesture in Regex.Matches(yaml, @"^  (?:\? (.*)\n  |(.*)):\n((?:  [- ] .*\n)+)", RegexOptions.Multiline))
                document["gestures"][Name(gesture.Groups[1].Value + gesture.Groups[2].Value)] = new JArray(
                    Regex.Split(gesture.Groups[3].Value, "  - timed: ").Skip(1).Select(example => new JObject
                    {
                        ["timed"] = example[0] == 't',
                        ["strokes"] = new JArray(Regex.Split(example, @"    - \|\n").Skip(1)),
                    }));
            return PackFile.Parse(document.ToString());
        }

        static string Value(string yaml, string key) { return Regex.Match(yaml, $@"^{key}: (\w+)", RegexOptions.Multiline).Groups[1].Value; }

        static string Name(string key)
        {
            if (key[0] != '\'' && key[0] != '"') return key;
            var inside = key.Substring(1, key.Length - 2);
            return key[0] == '\'' ? inside.Replace("''", "'") : Regex.Replace(inside, @"\\([\\""])", "$1");
        }
    }
}
