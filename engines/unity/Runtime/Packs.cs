using System.IO;
using UnityEngine;
using UnityEngine.Networking;

namespace Tdg
{
    /// <summary>Finds the pack that a GestureBridge names.</summary>
    public static class Packs
    {
        /// <summary>Where the Gestures window saves, in StreamingAssets, and where a GestureBridge looks first.</summary>
        public const string UsualFile = "gestures.json";

        /// <summary>Returns the pack, and gives its name. Throws an InvalidDataException that names the cause.</summary>
        public static PackFile Find(string pack, out string name)
        {
            if (string.IsNullOrEmpty(pack)) pack = ReadStreamed(UsualFile) != null ? UsualFile : "town";
            name = Path.GetFileNameWithoutExtension(pack);
            var file = Path.ChangeExtension(pack, ".json"); // a YAML pack is read from its JSON copy
            var builtIn = Path.HasExtension(pack) ? null : Resources.Load<TextAsset>("tdg/" + pack);
            var json = builtIn ? builtIn.text : ReadStreamed(file);
            if (json == null)
                throw new InvalidDataException($"There is no built-in pack {pack}, and no {file} in StreamingAssets. `tdg engine install unity` copies YAML packs to JSON.");
            try { return PackFile.Parse(json); }
            catch (InvalidDataException error) { throw new InvalidDataException(file + ": " + error.Message); }
        }

        static string ReadStreamed(string file)
        {
            var path = Path.Combine(Application.streamingAssetsPath, file);
            if (!path.Contains("://")) return File.Exists(path) ? File.ReadAllText(path) : null;
            if (!path.StartsWith("jar:")) return null; // a browser cannot wait for a download
            using (var request = UnityWebRequest.Get(path)) // on Android it is inside the app's archive
            {
                for (var reading = request.SendWebRequest(); !reading.isDone;) System.Threading.Thread.Yield();
                return request.result == UnityWebRequest.Result.Success ? request.downloadHandler.text : null;
            }
        }
    }
}
